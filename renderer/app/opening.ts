import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import type { OpenedFile } from "../../electron/bridge.ts";
import {
  reopeningInWords,
  messageOf,
  plural,
  PopulaceError,
  unwrap,
  type Output,
  type Settled,
  type Study,
} from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { base64Of, upload } from "../api/upload.ts";
import { useOpenDraft } from "../design/draft.ts";
import { kindOf, type DataKind } from "./file-kinds.ts";
import { handOver } from "./handed-files.ts";
import { notify } from "./notices.tsx";
import { UNSEEN_WORK } from "./working-bar.tsx";

/** Above the engine's own limit, which gives the precise message, and below what a channel can carry. */
const LARGEST_STUDY_BYTES = 10_000_000;

const DATA_NAMES: Record<DataKind, string> = {
  population: "a population",
  network: "a network",
  map: "a city's map",
  gtfs: "a city's bus timetable",
  zones: "a city's census zones",
};

/** What is left to do once a file has been read. */
type Opened = { message?: string } & ({ path: string } | { study: Study } | { data: DataKind; file: File });

export async function openStudy(file: File): Promise<Opened> {
  if (file.size > LARGEST_STUDY_BYTES)
    throw new PopulaceError("broken-study-file", `${file.name} is too large to be a study file.`);
  return { study: await call("readStudyFile", { name: file.name, base64: await base64Of(file) }) };
}

function showBundle({ study, title, isNew, withoutMicrodata, restoredRuns }: Output<"openBundle">): Opened {
  const next = withoutMicrodata ? "" : " To check it, choose Replay under Runs.";
  const message = isNew ? `Opened “${title}”.${next}` : reopeningInWords(`“${title}”`, restoredRuns);
  return { path: `/studies/${study}`, message };
}

export async function openBundle(file: File): Promise<Opened> {
  return showBundle(await call("openBundle", { file: await upload(file) }));
}

/** A model that the user has just added becomes the one for new studies, unless it only embeds. */
export async function adoptModel(reference: string | null) {
  const added = (await call("models", {})).models.find((model) => model.reference === reference);
  if (added?.kind === "chat") await call("preferModel", { reference });
  return added;
}

async function showModel(reference: string): Promise<Opened> {
  const added = await adoptModel(reference);
  return { path: "/models", message: `Added ${added?.name ?? "the model"}.` };
}

async function openModel(file: File): Promise<Opened> {
  if (window.desktop) return showModel(unwrap(await window.desktop.addDroppedModel(file)));
  throw new PopulaceError("bad-file", `A browser cannot add ${file.name}. Run populace models --add FILE.`);
}

async function openQuestionnaire(file: File): Promise<Opened> {
  const { title, counts, warnings } = await call("addQuestionnaire", { file: await upload(file) });
  const message = [`Imported “${title}”, with ${plural(counts.questions, "question")}.`, ...warnings].join(
    " ",
  );
  return { path: "/data", message };
}

const OPENERS = { study: openStudy, bundle: openBundle, model: openModel, questionnaire: openQuestionnaire };

export async function openAny(file: File): Promise<Opened> {
  const kind = await kindOf(file);
  if (kind === null) {
    throw new PopulaceError(
      "bad-file",
      `Populace cannot open ${file.name}. It opens studies, bundles, GGUF models, tables of people, networks, maps, timetables, census zones and SurveyJS questionnaires.`,
    );
  }
  if (kind in OPENERS) return OPENERS[kind as keyof typeof OPENERS](file);
  const data = kind as DataKind;
  return { data, file, message: `${file.name} is taken as ${DATA_NAMES[data]}.` };
}

export async function openNamed(settled: Settled<OpenedFile>): Promise<Opened> {
  const named = unwrap(settled);
  if (named.kind === "bundle") return showBundle(named.bundle);
  if (named.kind === "model") return showModel(named.reference);
  return openAny(new File([named.bytes], named.name));
}

/** It is kept at once, so that the next file does not displace it. An unchanged draft of the same file is used again. */
async function keepAsDraft(study: Study): Promise<string> {
  const text = JSON.stringify(study);
  const same = (await call("drafts", {})).find(({ document }) => JSON.stringify(document) === text);
  const draft = same?.id ?? crypto.randomUUID();
  await call("saveDraft", { draft, document: study });
  return draft;
}

/** Opens files one after another, shows the last, and says in one notice what became of each. */
export function useOpening() {
  const navigate = useNavigate();
  const openDraft = useOpenDraft();

  async function show(opened: Opened, handed: Set<DataKind>): Promise<void> {
    if ("study" in opened) return openDraft(opened.study, await keepAsDraft(opened.study));
    if ("path" in opened) return navigate(opened.path);
    const { data, file } = opened;
    if (handed.has(data))
      throw new PopulaceError("bad-file", `${file.name} was left out: open one file of its kind at a time.`);
    handed.add(data);
    handOver(data, file);
    return navigate("/data");
  }

  async function openAll(openers: (() => Promise<Opened>)[]): Promise<void> {
    const handed = new Set<DataKind>();
    const messages: string[] = [];
    let hasFailed = false;
    for (const open of openers) {
      try {
        const opened = await open();
        await show(opened, handed);
        if (opened.message) messages.push(opened.message);
      } catch (error) {
        hasFailed = true;
        messages.push(messageOf(error));
      }
    }
    if (messages.length > 0) notify(hasFailed ? "error" : "success", messages.join(" "));
  }

  return useMutation({ mutationKey: UNSEEN_WORK, mutationFn: openAll });
}
