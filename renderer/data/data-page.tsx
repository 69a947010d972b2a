import { Box, Button, Divider, Typography } from "@mui/material";
import { Fragment, useState, type ReactNode } from "react";
import { useAction, useEngine } from "../api/queries.ts";
import { count, plural } from "../app/format.ts";
import { Confirm } from "../widgets/confirm.tsx";
import { Hint, Page, Row, Section, Waiting } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { CityImport } from "./city-import.tsx";
import { CitySummary } from "./city-summary.tsx";
import { NetworkImport } from "./network-import.tsx";
import { PeopleImport } from "./people/people-import.tsx";

const BUSES = {
  timetable: "real timetable",
  relations: "bus routes from the map",
  reconstructed: "reconstructed buses",
  none: "no buses",
};

const RUNS_KEEP_IT =
  "Finished runs keep their own copy, and can still be replayed. Their maps will show streets but no buildings or parks.";

interface ItemProps {
  item: { id: string; title: string; isShipped: boolean };
  detail: string;
  consequence?: string;
  children?: ReactNode;
}

function Item({ item: { id, title, isShipped }, detail, consequence = RUNS_KEEP_IT, children }: ItemProps) {
  const remove = useAction("removeInput");
  return (
    <Row>
      <Box sx={{ flex: 1, minWidth: 0 }}>
        <Typography variant="h3">{title}</Typography>
        <Hint>{isShipped ? `Built in · ${detail}` : detail}</Hint>
      </Box>
      {children}
      {!isShipped && (
        <Confirm
          question={`Remove ${title}?`}
          consequence={consequence}
          confirmLabel="Remove"
          onConfirm={() => remove.mutate({ id })}
        >
          {(open) => <RemoveButton label={`Remove ${title}`} onClick={open} />}
        </Confirm>
      )}
    </Row>
  );
}

export function DataPage() {
  const { data, error } = useEngine("inputs", {});
  const [shown, setShown] = useState<string>();
  const reopen = useAction("startPeopleImport");
  if (!data) return <Waiting error={error} />;

  return (
    <Page title="Data" subtitle="The cities, populations and networks that a study can name." maxWidth={1100}>
      <Section
        title="Populations"
        subtitle="A table with a row for each person: CSV, TSV, Excel, SPSS, Stata, JSON or JSON Lines. You say what its columns mean before anything is stored."
      >
        <PeopleImport />
        {data.populations.map(({ packed, columns, weight, credit, ...population }) => (
          <Fragment key={population.id}>
            <Divider />
            <Item
              item={population}
              detail={[
                packed && plural(packed.people, "person", "people"),
                plural(columns.length, "column"),
                weight && `weighted by ${weight.title}`,
                credit,
              ]
                .filter(Boolean)
                .join(" · ")}
              consequence="Finished runs keep their own agents, and can still be replayed."
            >
              {packed && (
                <Button
                  size="small"
                  aria-label={`Edit mapping of ${population.title}`}
                  onClick={() => reopen.mutate({ source: population.id })}
                >
                  Edit mapping
                </Button>
              )}
            </Item>
          </Fragment>
        ))}
      </Section>
      <Section title="Cities">
        {data.cities.map((city) => (
          <Fragment key={city.id}>
            <Divider />
            <Item
              item={city}
              detail={[
                city.country?.name,
                `${count(city.counts.streets)} streets`,
                `${count(city.counts.places)} places`,
                BUSES[city.buses],
              ]
                .filter(Boolean)
                .join(" · ")}
            >
              <Button size="small" onClick={() => setShown(shown === city.id ? undefined : city.id)}>
                {shown === city.id ? "Hide" : "Show"}
              </Button>
            </Item>
            {shown === city.id && <CitySummary city={city} />}
          </Fragment>
        ))}
      </Section>
      <CityImport shipped={data.cities.filter(({ isShipped }) => isShipped)} />
      <Section
        title="Networks"
        subtitle="An edge list, Gephi's tables of edges and nodes, GML, GraphML or GEXF. With an imported population that has the nodes' ids, each node gets its own person."
      >
        <NetworkImport />
        {data.networks.map(({ counts, meanDegree, clustering, ...network }) => (
          <Fragment key={network.id}>
            <Divider />
            <Item
              item={{ ...network, isShipped: false }}
              detail={`${plural(counts.nodes, "node")} · ${plural(counts.edges, "edge")} · mean degree ${meanDegree.toFixed(1)} · clustering ${clustering.toFixed(3)}`}
              consequence="Finished runs keep their own copy, and can still be replayed."
            />
          </Fragment>
        ))}
      </Section>
      {data.questionnaires.length > 0 && (
        <Section
          title="Questionnaires"
          subtitle="Imported from SurveyJS, in a study's form or under its Surveys tab."
        >
          {data.questionnaires.map((questionnaire) => (
            <Item
              key={questionnaire.id}
              item={{ ...questionnaire, isShipped: false }}
              detail={plural(questionnaire.items.length, "question")}
              consequence="Studies and rounds that use it keep their own copy."
            />
          ))}
        </Section>
      )}
    </Page>
  );
}
