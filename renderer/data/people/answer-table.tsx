import ArrowDownwardIcon from "@mui/icons-material/ArrowDownward";
import ArrowUpwardIcon from "@mui/icons-material/ArrowUpward";
import { Box, Button, Checkbox, IconButton, TextField, Typography } from "@mui/material";
import type { ColumnMapping, Output } from "../../../engine/api/shared.ts";
import { count, percent } from "../../app/format.ts";
import { Hint, Row } from "../../widgets/layout.tsx";
import { usePages } from "../../widgets/pages.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";

const ANSWERS_ON_A_PAGE = 30;
const KINDS_EXPLAINED = {
  number: "Labelling a value makes the column an ordered scale.",
  ordered: "From the low end of the scale to the high end. Answers with the same label become one.",
  categories:
    "Answers with the same label become one. Only an ordered scale or numbers can seed an attitude.",
};

export type Distribution = NonNullable<Output<"reviewPeople">["distribution"]>;

interface Props {
  column: ColumnMapping;
  set: (values: Partial<ColumnMapping>) => void;
  distribution: Distribution | undefined;
  isWeighted: boolean;
}

export function AnswerTable({
  column: { name, kind, answers, missing },
  set,
  distribution,
  isWeighted,
}: Props) {
  const { page, pager } = usePages(ANSWERS_ON_A_PAGE, name);
  const tallies = new Map(distribution?.answers.map((tally) => [tally.value, tally]));
  const swap = (first: number) =>
    set({ answers: answers.toSpliced(first, 2, answers[first + 1]!, answers[first]!) });

  const rows = [...answers.entries()]
    .slice(page.offset, page.offset + page.limit)
    .map(([index, { value, label }]) => {
      const tally = tallies.get(value);
      const isListed = missing.includes(value);
      const isMissing = isListed || tally?.isMissing === true;
      const order = (
        <Box sx={{ whiteSpace: "nowrap" }}>
          <IconButton
            size="small"
            aria-label={`Move ${value} up`}
            disabled={index === 0}
            onClick={() => swap(index - 1)}
          >
            <ArrowUpwardIcon fontSize="inherit" />
          </IconButton>
          <IconButton
            size="small"
            aria-label={`Move ${value} down`}
            disabled={index === answers.length - 1}
            onClick={() => swap(index)}
          >
            <ArrowDownwardIcon fontSize="inherit" />
          </IconButton>
        </Box>
      );
      return [
        kind === "ordered" && order,
        <Typography key="value" variant="body2" noWrap title={value} sx={{ maxWidth: 110 }}>
          {value}
        </Typography>,
        <TextField
          key="label"
          variant="standard"
          fullWidth
          value={label}
          disabled={isMissing}
          sx={{ minWidth: 230 }}
          slotProps={{
            htmlInput: { "aria-label": `Label of ${value}` },
            input: { sx: { typography: "body2" } },
          }}
          onChange={({ target }) =>
            set({
              kind: kind === "number" ? "ordered" : kind,
              answers: answers.with(index, { value, label: target.value }),
            })
          }
        />,
        <Checkbox
          key="missing"
          size="small"
          sx={{ p: 0.5 }}
          slotProps={{ input: { "aria-label": `${value} is missing` } }}
          checked={isMissing}
          disabled={isMissing && !isListed}
          onChange={(_, isOn) =>
            set({ missing: isOn ? [...missing, value] : missing.filter((code) => code !== value) })
          }
        />,
        tally && count(tally.rows),
        tally && !isMissing ? percent(tally.share, 1) : "–",
      ];
    });
  const words = [kind === "ordered" ? "Order" : "", "In the file", "Label", "Missing"];
  return (
    <>
      <Box sx={{ "& td, & th": { px: 0.75 }, "& td": { py: 0.25 } }}>
        <PlainTable
          label={`Answers to ${name}`}
          headings={[...words, "Rows", isWeighted ? "Weighted share" : "Share"]}
          wordColumns={words.length}
          rows={rows}
        />
      </Box>
      {pager(answers.length)}
      <Row>
        <Hint>{KINDS_EXPLAINED[kind]}</Hint>
        {kind === "ordered" && (
          <Button size="small" onClick={() => set({ answers: answers.toReversed() })}>
            Reverse the scale
          </Button>
        )}
      </Row>
    </>
  );
}
