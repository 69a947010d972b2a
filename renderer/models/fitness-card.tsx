import {
  Alert,
  AlertTitle,
  Box,
  Card,
  Chip,
  Stack,
  Table,
  TableBody,
  TableCell,
  TableHead,
  TableRow,
} from "@mui/material";
import type { Output } from "../../engine/api/shared.ts";
import { csvBlob, saveFile, slug } from "../api/files.ts";
import { capitalized, count, duration } from "../app/format.ts";
import { ExportMenu } from "../widgets/export-menu.tsx";
import { Heading, Hint } from "../widgets/layout.tsx";

type Report = NonNullable<Output<"modelCheck">["report"]>;
type Section = Report["sections"][number];

export const GRADE_COLOURS = { fit: "success", doubtful: "warning", unfit: "error" } as const;
const HASH_SHOWN = 12;
const NUMBER_HEADINGS = ["Result", "95% interval", "Answers"];

function savers(report: Report) {
  const { model, size, verdict, sections } = report;
  const name = `${slug(model.name)}-check`;
  const rows = sections.flatMap(({ title: section, figures }) =>
    figures.map(({ id, title, estimate, low, high, unit, answers, grade, people, meaning }) => ({
      model: model.name,
      sha256: model.sha256,
      size,
      verdict,
      section,
      figure: id,
      title,
      estimate,
      low,
      high,
      unit,
      answers,
      grade,
      people: people?.value ?? null,
      source: people?.source ?? null,
      meaning,
    })),
  );
  return {
    JSON: () => saveFile(`${name}.json`, new Blob([JSON.stringify(report, null, 2)])),
    CSV: () => saveFile(`${name}.csv`, csvBlob(rows)),
  };
}

function SectionRows({ title, figures }: Section) {
  return (
    <TableBody>
      <TableRow>
        <TableCell
          component="th"
          scope="rowgroup"
          colSpan={5}
          sx={{ fontWeight: 600, bgcolor: "action.hover" }}
        >
          {title}
        </TableCell>
      </TableRow>
      {figures.map(({ id, title: name, meaning, shown, answers, grade }) => (
        <TableRow key={id} sx={{ "& td": { whiteSpace: "nowrap" } }}>
          <TableCell component="th" scope="row">
            {name}
            <Hint>{meaning}</Hint>
          </TableCell>
          <TableCell align="right" sx={{ fontWeight: 600 }}>
            {shown.estimate}
            {shown.people && <Hint>People: {shown.people}</Hint>}
          </TableCell>
          <TableCell align="right">{shown.interval}</TableCell>
          <TableCell align="right">{count(answers)}</TableCell>
          <TableCell>
            {grade && <Chip variant="outlined" color={GRADE_COLOURS[grade]} label={capitalized(grade)} />}
          </TableCell>
        </TableRow>
      ))}
    </TableBody>
  );
}

export function FitnessCard({ report }: { report: Report }) {
  const { model, size, calls, seconds, checkedAt } = report;
  const day = new Date(checkedAt).toLocaleDateString("en", { dateStyle: "medium" });
  return (
    <Card component="section" aria-label={`Check of ${model.name}`} sx={{ p: 2 }}>
      <Stack spacing={1.5}>
        <Heading
          level="h3"
          title={`${capitalized(size)} check`}
          subtitle={`${day} · ${count(calls)} calls in ${duration(seconds)} on ${model.device} · SHA-256 ${model.sha256.slice(0, HASH_SHOWN)}`}
          actions={<ExportMenu items={savers(report)} />}
        />
        <Alert severity={GRADE_COLOURS[report.verdict]}>
          <AlertTitle>{report.headline}</AlertTitle>
          {report.reasons.length > 0 && (
            <Box component="ul" sx={{ mt: 0, mb: 1, pl: 2.5 }}>
              {report.reasons.map((reason) => (
                <li key={reason}>{reason}</li>
              ))}
            </Box>
          )}
          {report.advice}
        </Alert>
        <Table aria-label="Figures of the check" sx={{ "& th, & td": { px: 1 } }}>
          <TableHead>
            <TableRow>
              <TableCell>Figure</TableCell>
              {NUMBER_HEADINGS.map((heading) => (
                <TableCell key={heading} align="right" sx={{ whiteSpace: "nowrap" }}>
                  {heading}
                </TableCell>
              ))}
              <TableCell>Grade</TableCell>
            </TableRow>
          </TableHead>
          {report.sections.map((section) => (
            <SectionRows key={section.title} {...section} />
          ))}
        </Table>
        {report.notes.map((note) => (
          <Hint key={note}>{note}</Hint>
        ))}
      </Stack>
    </Card>
  );
}
