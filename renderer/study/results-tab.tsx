import { Alert, Button, Link } from "@mui/material";
import { Link as RouterLink } from "react-router";
import { HOUR, moment, plural } from "../app/format.ts";
import { Deviations } from "../design/freeze-section.tsx";
import { Guide } from "../design/guide.tsx";
import { RobustnessView } from "../trust/robustness-view.tsx";
import { Section } from "../widgets/layout.tsx";
import { Dashboard } from "./dashboard.tsx";
import type { Results } from "./results.ts";

interface Props {
  results: Results;
  /** Whether runs with interventions by hand are to count. */
  onInclude: (withTouched: boolean) => void;
}

export function ResultsTab({ results, onInclude }: Props) {
  const { study, touchedRuns, withTouched, deviations } = results;
  const { branch, frozen, robustnessOf } = study;
  return (
    <>
      {touchedRuns > 0 && (
        <Alert
          severity="warning"
          action={
            <Button color="inherit" size="small" onClick={() => onInclude(!withTouched)}>
              {withTouched ? "Leave them out" : "Include them"}
            </Button>
          }
        >
          You intervened by hand in {plural(touchedRuns, "run")}, or let a message in from outside. Such runs
          are{" "}
          {withTouched
            ? "included in these charts and effects, though not in the exported effects"
            : "left out of the charts and effects"}
          .
        </Alert>
      )}
      {branch && (
        <Alert severity="info">
          These runs are futures of {branch.run}, whose past they share up to {moment(branch.atHour * HOUR)}.
        </Alert>
      )}
      {robustnessOf && (
        <Alert severity="info">
          This is the robustness check of{" "}
          <Link component={RouterLink} to={`/studies/${robustnessOf}`}>
            {robustnessOf}
          </Link>
          .
        </Alert>
      )}
      {frozen && (
        <Section title="Frozen design">
          <Deviations frozen={frozen} deviations={deviations} />
        </Section>
      )}
      {results.robustness.length > 0 ? (
        <RobustnessView results={results} />
      ) : (
        <>
          <Dashboard results={results} />
          <Guide guide={study.guide} description={study.description} />
        </>
      )}
    </>
  );
}
