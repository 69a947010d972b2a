/** Loaded first in each thread of a victim. It watches the thread's SQL, and kills the process where the trap is set. */
import { writeSync } from "node:fs";
import { flushCompileCache } from "node:module";
import { basename } from "node:path";
import { getCallSites } from "node:util";
import { getEnvironmentData } from "node:worker_threads";
import Database from "better-sqlite3";
import { PLACES, type Place, type SetTrap, type Testimony } from "./traps.ts";

const STDOUT = 1;
const trapNow = () => getEnvironmentData("trap") as SetTrap | undefined;
let passed = 0;

function testify(testimony: Partial<Testimony>): void {
  writeSync(STDOUT, `${JSON.stringify(testimony)}\n`);
}

function die(place: Place): void {
  // Compiled code is otherwise saved as a thread ends, which these never do.
  flushCompileCache();
  testify({ place });
  process.kill(process.pid, "SIGKILL");
}

function watch(database: Database.Database, sql: string, values: unknown[]): void {
  const trap = trapNow();
  if (trap === undefined) return;
  if (PLACES["recording a finished study"].sql.test(sql) && values[0] === "done")
    die("recording a finished study");
  if (trap.place === "recording a finished study" || trap.run === undefined) return;

  const isOfRun = values.includes(trap.run) || basename(database.name, ".sqlite") === trap.run;
  if (isOfRun && PLACES["recording a finished run"].sql.test(sql)) die("recording a finished run");
  if (!(isOfRun || trap.place === "caching an answer") || !PLACES[trap.place].sql.test(sql)) return;
  if (passed++ < trap.after) return;
  if (trap.tears) database.exec("COMMIT");
  die(trap.place);
}

const statements = Object.getPrototypeOf(new Database(":memory:").prepare("SELECT 1")) as Record<
  string,
  (...values: unknown[]) => unknown
>;
for (const method of ["run", "get"]) {
  const original = statements[method]!;
  statements[method] = function (this: Database.Statement, ...values) {
    watch(this.database, this.source, values);
    const found = original.apply(this, values);
    if (found && this.source.startsWith("SELECT state FROM checkpoints")) testify({ hadCheckpoint: true });
    return found;
  };
}
const exec = Reflect.get(Database.prototype, "exec");
Database.prototype.exec = function (sql) {
  watch(this, sql, []);
  return exec.call(this, sql);
};

// Checkpoints fall by the clock. This one moves only when the run looks at it, so that they follow from the seed, and it
// slows down, so that short and long runs all have a few.
let readings = 0;
performance.now = () => {
  if (getCallSites(2)[1]?.functionName === "executeRun") readings += 1;
  return (trapNow()?.haste ?? 0) * Math.cbrt(readings);
};
