import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Field } from "../../engine/kernel/parameters.ts";
import { declarations } from "../../engine/study/design/declarations.ts";
import { membersOf } from "../../engine/study/design/fields.ts";
import { templateIds } from "../../engine/study/design/study-file.ts";
import { ROOT } from "../support/files.ts";

const read = (pattern: string) =>
  globSync(join(ROOT, pattern)).map((path) => ({ path, text: readFileSync(path, "utf8") }));

test("the table of settings is the one that the declarations give", async () => {
  const { general, systems, interventions } = declarations();
  const withMembers = (field: Field): Field[] => [
    field,
    ...(field.members ? membersOf(field, "ENTRY").flatMap(withMembers) : []),
  ];
  const isShared = ({ path }: Field) => !path.startsWith("settings.");
  const everyEntry = interventions.find(({ action }) => action === "agents.tell")!;
  const sections = [
    { title: "General", fields: general },
    ...systems.map(({ title, fields }) => ({ title: `System: ${title}`, fields })),
    { title: "Every timeline entry", fields: everyEntry.fields.filter(isShared) },
    ...interventions.map(({ action, fields }) => ({
      title: `Timeline entries with the action \`${action}\``,
      fields: fields.filter((field) => !isShared(field)),
    })),
  ];
  const lines = sections.flatMap(({ title, fields }) => [
    `## ${title}\n`,
    "| Path | Default | Allowed | Meaning |",
    "| --- | --- | --- | --- |",
    ...fields
      .flatMap(withMembers)
      .map(({ path, title: name, description, min, max, unit, options, type, names, default: initial }) => {
        const range =
          min === undefined ? (names ? `a ${names}` : type) : `${min} to ${max} ${unit ?? ""}`.trim();
        const allowed = options
          ? Object.keys(options)
              .map((option) => `\`${option}\``)
              .join(", ")
          : range;
        return `| \`${path}\` | ${initial === undefined ? "" : `\`${JSON.stringify(initial)}\``} | ${allowed} | ${name}. ${description} |`;
      }),
    "",
  ]);
  const head = "# Settings\n\nGenerated from the declarations by `npm run test:unit -- manual --update`.\n";
  await expect([head, ...lines].join("\n")).toMatchFileSnapshot(join(ROOT, "docs/settings.md"));
});

test("every system has a page that names its metrics", () => {
  for (const { id, metrics } of declarations().systems) {
    const [page] = read(`docs/${id}.md`);
    expect(metrics.filter((metric) => !metric.partOf && !page!.text.includes(metric.id))).toEqual([]);
  }
});

test("templates are data: no code knows their names", () => {
  // In these two, "water" is a feature of the map.
  const sources = read("{engine,renderer,electron}/**/*.{ts,tsx}").filter(
    ({ path }) => !/(scenery|basemap-style)\.ts$/.test(path),
  );
  expect(sources.length).toBeGreaterThan(50);
  for (const id of templateIds())
    expect(sources.filter(({ text }) => text.includes(`"${id}"`)).map(({ path }) => path)).toEqual([]);
});
