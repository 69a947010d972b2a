import ExpandMoreIcon from "@mui/icons-material/ExpandMore";
import {
  Accordion,
  AccordionDetails,
  AccordionSummary,
  Alert,
  Box,
  Chip,
  Stack,
  Typography,
} from "@mui/material";
import { Fragment } from "react";
import { abilitiesInWords, type Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { moment, percent } from "../app/format.ts";
import { ShareBars } from "../charts/share-bars.tsx";
import { Hint, Waiting } from "../widgets/layout.tsx";
import { usePages } from "../widgets/pages.tsx";
import { PromptText } from "../widgets/prompt-text.tsx";
import type { AgentChoice } from "../study/results.ts";
import type { AgentDetail } from "./agent-panel.tsx";

const PAGE_SIZE = 20;

type Decision = Output<"decisions">["decisions"][number];

function Probabilities({
  options,
  chances,
  drawn,
}: {
  options: string[];
  chances: readonly number[];
  drawn: string | null;
}) {
  const rows = options.map((name, index) => ({
    name,
    share: chances[index]!,
    note: name === drawn ? "drawn" : undefined,
  }));
  return (
    <div role="group" aria-label="Probabilities">
      <ShareBars label="Chance of each answer" headings={["Answer", "Probability"]} rows={rows} />
    </div>
  );
}

function Evidence({ decision }: { decision: Decision }) {
  const { answer, options, outcome, failure, validMass, orderGap, method, readings, instructions, context } =
    decision;
  const facts = [
    `Method: ${method}`,
    validMass !== null && `valid mass ${percent(validMass, 1)}`,
    orderGap !== null && `order gap ${percent(orderGap, 1)}`,
  ];
  return (
    <Stack spacing={1.5}>
      {failure && <Alert severity="warning">{failure}</Alert>}
      {Array.isArray(answer) && <Probabilities options={options} chances={answer} drawn={outcome} />}
      <Hint>{facts.filter(Boolean).join(" · ")}</Hint>
      {decision.referral?.predicted && (
        <>
          <Typography variant="h3" component="h4">
            The surrogate would have answered
          </Typography>
          <Probabilities options={options} chances={decision.referral.predicted} drawn={null} />
        </>
      )}
      {readings.map(({ ending, lead, labels, weights, text }, index) => (
        <Fragment key={index}>
          <Typography variant="h3" component="h4">
            {readings.length === 1 ? "Prompt" : `Prompt in order ${index + 1} of ${readings.length}`}
          </Typography>
          <PromptText prompt={{ instructions, context, ending, lead }} />
          <Hint>
            {text === undefined
              ? `The model gave ${labels.map((label, place) => `${label}: ${percent(weights![place]!, 1)}`).join(", ")}`
              : `The model wrote: ${text}`}
          </Hint>
        </Fragment>
      ))}
    </Stack>
  );
}

function RuleSummary({ rules }: Pick<AgentDetail, "rules">) {
  return (
    <>
      <Hint>
        Rules made the decisions in this run. They use no prompt, and what they decided is under Profile and
        Memories.
      </Hint>
      {rules.map(({ title, ruleInWords }) => (
        <div key={title}>
          <Typography variant="h3">{title}</Typography>
          <Typography variant="body2">{ruleInWords}</Typography>
        </div>
      ))}
    </>
  );
}

export function Decisions({ choice, detail }: { choice: AgentChoice; detail: AgentDetail }) {
  const { page, pager } = usePages(PAGE_SIZE, String(detail.time));
  const { data, error } = useEngine(
    "decisions",
    { ...choice, time: detail.time, ...page },
    { enabled: detail.model !== null },
  );
  if (detail.model === null) return <RuleSummary rules={detail.rules} />;
  if (!data) return <Waiting error={error} />;
  return (
    <>
      <Hint>
        Made by {detail.model.name} on {detail.model.device}, newest first.
        {detail.model.server && ` ${abilitiesInWords(detail.model.server)}`}
        {detail.isMixed &&
          " The surrogate made this agent's other decisions, with no prompt. A focal agent has all of theirs here."}
      </Hint>
      <div>
        {data.decisions.map((decision) => (
          <Accordion
            key={`${decision.time} ${decision.question} ${decision.occurrence}`}
            variant="outlined"
            disableGutters
            slotProps={{ transition: { unmountOnExit: true } }}
          >
            <AccordionSummary
              expandIcon={<ExpandMoreIcon />}
              slotProps={{ content: { sx: { minWidth: 0, my: 1, gap: 1, alignItems: "center" } } }}
            >
              <Box component="span" sx={{ flex: 1, minWidth: 0 }}>
                <Typography
                  variant="caption"
                  component="span"
                  sx={{ color: "text.secondary", display: "block" }}
                >
                  {moment(decision.time)} · {decision.title}
                </Typography>
                <Typography variant="body2" component="span" noWrap sx={{ display: "block" }}>
                  {decision.outcome ?? "No answer"}
                </Typography>
              </Box>
              <Chip
                component="span"
                variant="outlined"
                label={[decision.source, decision.referral?.reason].filter(Boolean).join(" · ")}
                color={decision.failure ? "warning" : "default"}
              />
            </AccordionSummary>
            <AccordionDetails>
              <Evidence decision={decision} />
            </AccordionDetails>
          </Accordion>
        ))}
      </div>
      {pager(data.total)}
    </>
  );
}
