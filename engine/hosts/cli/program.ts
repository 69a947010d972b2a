import { Command } from "commander";
import { VERSION } from "../../installation.ts";
import { addClusterCommands } from "./cluster-commands.ts";
import { addInputCommands } from "./input-commands.ts";
import { addModelCommands } from "./model-commands.ts";
import { addServeCommand } from "./serve-command.ts";
import { addStorageCommand } from "./storage-command.ts";
import { addStudyCommands } from "./study-commands.ts";
import { addWriteUpCommands } from "./write-up-commands.ts";

/** Every command and flag. Nothing runs until it is given arguments to parse. */
export const program = new Command("populace")
  .description("A laboratory for social simulation with language-model agents")
  .version(VERSION)
  .option("--workspace <folder>", "where studies are kept")
  .option("--json", "print one JSON value on stdout")
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: () => undefined })
  .exitOverride();

addStudyCommands(program);
addWriteUpCommands(program);
addInputCommands(program);
addModelCommands(program);
addStorageCommand(program);
addClusterCommands(program);
addServeCommand(program);
