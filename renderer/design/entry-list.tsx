import AddIcon from "@mui/icons-material/Add";
import ArrowUpwardIcon from "@mui/icons-material/ArrowUpward";
import ExpandLessIcon from "@mui/icons-material/ExpandLess";
import ExpandMoreIcon from "@mui/icons-material/ExpandMore";
import {
  Box,
  Button,
  ButtonBase,
  FormHelperText,
  IconButton,
  Stack,
  Tooltip,
  Typography,
} from "@mui/material";
import { useState, type ComponentType } from "react";
import { membersOf, renamed, valueAt, withValue, type Field } from "../../engine/api/shared.ts";
import { plural } from "../app/format.ts";
import { Heading, Row } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { unusedId } from "./draft.ts";
import { newEntry, withOverridesMoved } from "./entries.ts";
import { isProse } from "./field-input.tsx";
import { useForm } from "./form-context.ts";
import { QuestionnaireImport } from "./questionnaire-import.tsx";

/** An entry with more fields than this folds to one line. */
const MOST_FIELDS_IN_A_ROW = 4;

type Entry = Record<string, string | undefined>;

interface Props {
  field: Field;
  /** Lays out an entry's fields, which may have lists of their own. */
  Grid: ComponentType<{ fields: Field[] }>;
}

const gistOf = ({ name, title, text, instruction, kind, seats }: Entry) =>
  name ?? title ?? text ?? instruction ?? `${kind}, with ${plural(Number(seats), "seat")}`;

const withArticle = (noun: string) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;

/** Adds, removes, reorders and edits the entries of any declared list. */
export function EntryList({ field, Grid }: Props) {
  const { study, names, change, set, errorAt, hasErrorIn } = useForm();
  const { path, noun = "", title, description } = field;
  const entries = (valueAt(study, path) ?? []) as Entry[];
  const [opened, setOpened] = useState(entries.length === 1 ? [0] : []);
  const members = field.members!;
  const isNamedProse = members.some(isProse) && members.some((member) => member.path === "id");
  const folds =
    members.length > MOST_FIELDS_IN_A_ROW || members.some((member) => member.members) || isNamedProse;

  const add = (entry: object) => {
    set(path, [...entries, entry]);
    setOpened([entries.length]);
  };
  const remove = (index: number) => {
    change((before) =>
      withValue(
        withOverridesMoved(before, renamed(before, `${path}.${index}`, "id"), null),
        `${path}.${index}`,
        null,
      ),
    );
    setOpened([]);
  };
  const moveUp = (index: number) => {
    set(path, entries.toSpliced(index - 1, 2, entries[index]!, entries[index - 1]!));
    setOpened([]);
  };

  return (
    <Stack spacing={1.5} role="group" aria-label={title} data-path={renamed(study, path, "id")}>
      {entries.length > 0 && <Heading level="h3" title={title} subtitle={description} />}
      {entries.map((entry, index) => {
        const name = `${noun} ${index + 1}`;
        const fields = <Grid fields={membersOf(field, index)} />;
        const removal = <RemoveButton label={`Remove ${name}`} onClick={() => remove(index)} />;
        if (!folds) {
          return (
            <Box
              key={index}
              role="group"
              aria-label={name}
              sx={{ display: "flex", gap: 1, alignItems: "start" }}
            >
              <Stack spacing={1} sx={{ flex: 1, minWidth: 0 }}>
                {fields}
              </Stack>
              {removal}
            </Box>
          );
        }
        const isFaulty = hasErrorIn(`${path}.${index}`);
        const isOpen = opened.includes(index);
        return (
          <Box
            key={index}
            role="group"
            aria-label={name}
            data-path={renamed(study, `${path}.${index}`, "id")}
            sx={{ border: 1, borderColor: isFaulty ? "error.main" : "divider", borderRadius: 1 }}
          >
            <Box sx={{ display: "flex", alignItems: "center", pr: 1 }}>
              <ButtonBase
                aria-expanded={isOpen}
                onClick={() =>
                  setOpened(isOpen ? opened.filter((each) => each !== index) : [...opened, index])
                }
                sx={{ flex: 1, minWidth: 0, justifyContent: "start", gap: 1, p: 1 }}
              >
                {isOpen ? <ExpandLessIcon fontSize="small" /> : <ExpandMoreIcon fontSize="small" />}
                <Typography variant="body2" noWrap>
                  <b>{entry.id}</b> · {gistOf(entry)}
                </Typography>
              </ButtonBase>
              {index > 0 && (
                <Tooltip title={`Move ${name} up`}>
                  <IconButton size="small" onClick={() => moveUp(index)}>
                    <ArrowUpwardIcon fontSize="small" />
                  </IconButton>
                </Tooltip>
              )}
              {removal}
            </Box>
            {isOpen && (
              <Stack spacing={2} sx={{ p: 2, pt: 1 }}>
                {fields}
              </Stack>
            )}
          </Box>
        );
      })}
      {errorAt(path) && <FormHelperText error>{errorAt(path)}</FormHelperText>}
      <Row wrap>
        <Button
          size="small"
          startIcon={<AddIcon />}
          title={description}
          onClick={() => add(newEntry(field, entries, names))}
        >
          Add {withArticle(noun)}
        </Button>
        {noun === "questionnaire" && (
          <QuestionnaireImport onImport={(imported) => add({ id: unusedId(noun, entries), ...imported })} />
        )}
      </Row>
    </Stack>
  );
}
