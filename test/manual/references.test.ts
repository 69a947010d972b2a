import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import { expect, test } from "vitest";
import { program } from "../../engine/hosts/cli/program.ts";
import { declarations } from "../../engine/study/design/declarations.ts";
import { INTERVENTIONS } from "../../engine/study/design/schema.ts";
import { templateIds } from "../../engine/study/design/study-file.ts";
import { SYSTEMS } from "../../engine/systems/registry.ts";
import manifest from "../../package.json" with { type: "json" };
import { ROOT } from "../support/files.ts";
import { argumentsOf, commandsIn, SUBCOMMANDS } from "./commands.ts";
import { canRun, reasonToLeaveOut } from "./not-run.ts";
import { readManual, readPage, tokensOf, type Page } from "./pages.ts";

const PAGES = readManual();
const WHOLE = PAGES.map(({ text }) => text).join("\n");
const FLAG = /(?<![\w-])--[a-z][\w-]*/g;
const VARIABLE = /\b(?:POPULACE|TEST)_[A-Z_]+/g;

const sourceOf = (...patterns: string[]) =>
  globSync(patterns, { cwd: ROOT })
    .map((path) => readFileSync(join(ROOT, path), "utf8"))
    .join("\n");
const PRODUCT = sourceOf("{engine,electron}/**/*.ts");
const ALL_SOURCE = PRODUCT + sourceOf("test/{bench,desktop,package,support}/*.ts", "*.config.ts");

/** Each finding with its page. */
const inEveryPage = (find: (page: Page) => string[]) =>
  PAGES.flatMap((page) => find(page).map((finding) => `${page.path}: ${finding}`));
const spansOf = (page: Page) => tokensOf(page, "codespan").map(({ text }) => text);
const linksOf = (page: Page) =>
  [...tokensOf(page, "link"), ...tokensOf(page, "image")].map(({ href }) => href);
const flagsOf = ({ options }: typeof program) => options.map(({ long }) => long!);
const CLI_FLAGS = [program, ...program.commands].flatMap(flagsOf);

function leadsNowhere(page: Page, link: string): boolean {
  const [file, anchor] = link.split("#") as [string, string?];
  const path = file === "" ? page.path : join(dirname(page.path), file);
  if (!existsSync(join(ROOT, path))) return true;
  if (anchor === undefined) return false;
  const slugger = new GithubSlugger();
  return !tokensOf(readPage(path), "heading").some(({ text }) => slugger.slug(text) === anchor);
}

function unknownPartsOf(command: string): string[] {
  const [name, ...words] = argumentsOf(command)?.split(" ") ?? [];
  if (name !== undefined) {
    const known = program.commands.find((each) => each.name() === name);
    const flags = ["--help", ...flagsOf(program), ...(known ? flagsOf(known) : [])];
    const unknown = (words.join(" ").match(FLAG) ?? []).filter((flag) => !flags.includes(flag));
    return known || flags.includes(name) ? unknown : [name];
  }
  const scripts = Array.from(command.matchAll(/npm run (?:-s )?([\w:]+)/g), ([, script]) => script!);
  const benchmark = /npm run bench -- ([a-z-]+)/.exec(command)?.[1];
  const isBenchmark = new RegExp(`^  "?${benchmark}"?[:,]`, "m").test(sourceOf("test/bench/main.ts"));
  return [
    ...scripts.filter((script) => !Object.hasOwn(manifest.scripts, script)),
    ...(benchmark === undefined || isBenchmark ? [] : [benchmark]),
  ];
}

test("every link and picture leads to a file, and to a heading in it", () => {
  const broken = (page: Page) =>
    linksOf(page).filter((link) => !URL.canParse(link) && leadsNowhere(page, link));
  expect(inEveryPage(broken)).toEqual([]);
});

test("the index has every page, and some page shows every picture", () => {
  const listed = linksOf(readPage("docs/README.md"));
  const pages = globSync("*.md", { cwd: join(ROOT, "docs") }).filter((name) => name !== "README.md");
  expect(pages.filter((name) => !listed.includes(name))).toEqual([]);
  const pictures = globSync("*", { cwd: join(ROOT, "docs/images") });
  expect(pictures.filter((name) => !WHOLE.includes(`images/${name}`))).toEqual([]);
});

test("every command has only subcommands, flags, scripts and benchmarks that exist", () => {
  expect(inEveryPage((page) => commandsIn(page).flatMap(({ text }) => unknownPartsOf(text)))).toEqual([]);
});

test("`npm run test:manual` can run every command, or says why not", () => {
  const commands = (page: Page) => commandsIn(page).map(({ text }) => text);
  expect(inEveryPage(commands).length).toBeGreaterThan(SUBCOMMANDS.length);
  expect(
    inEveryPage((page) => commands(page).filter((text) => !canRun(text) && !reasonToLeaveOut(text))),
  ).toEqual([]);
});

test("every flag, variable and path that stands by itself exists", () => {
  const unknown = (page: Page) =>
    spansOf(page).flatMap((span) => {
      const flags = span.startsWith("--") ? span.match(FLAG)! : [];
      const isPath = /^(assets|docs|electron|engine|renderer|test|\.ci|\.github)\/[\w./-]*$/.test(span);
      return [
        ...flags.filter(
          (flag) => ![...CLI_FLAGS, "--help"].includes(flag) && !ALL_SOURCE.includes(flag.slice(2)),
        ),
        ...(span.match(VARIABLE) ?? []).filter((name) => !ALL_SOURCE.includes(name)),
        ...(isPath && !existsSync(join(ROOT, span)) ? [span] : []),
      ];
    });
  expect(inEveryPage(unknown)).toEqual([]);
});

test("every setting, metric, action and event that a page names by its id exists", () => {
  const { general, systems } = declarations();
  const declared = [
    ...[general, ...systems.map(({ fields }) => fields)].flat().map(({ path }) => path),
    ...INTERVENTIONS.map(({ action }) => action),
    ...SYSTEMS.flatMap((system) => [
      ...system.metrics,
      ...system.events,
      ...system.questions,
      ...system.variables(system.parameters.parse({})),
    ]).map(({ id }) => id),
  ];
  const roots = new Set(declared.map((id) => id.split(".")[0]));
  const isUnknown = (id: string) =>
    roots.has(id.split(".")[0]) &&
    !declared.some((known) => `${known}.`.startsWith(`${id}.`) || id.startsWith(`${known}.`));
  const idsOf = (page: Page) =>
    spansOf(page).flatMap(
      (span) => /^[a-z]+(\.\w+)+(?=[:=]|$)(?<!\.(csv|json|ts|txt))/.exec(span)?.[0] ?? [],
    );
  expect(inEveryPage((page) => idsOf(page).filter(isUnknown))).toEqual([]);
});

test("the manual names every subcommand, flag, template and variable of the environment", () => {
  const variables = PRODUCT.match(/(?<=["'.])POPULACE_[A-Z_]+/g)!;
  const names = [...SUBCOMMANDS, ...CLI_FLAGS, ...templateIds(), ...variables];
  expect(names.filter((name) => !new RegExp(`[\` ]${name}[\` =\n]`).test(WHOLE))).toEqual([]);
});
