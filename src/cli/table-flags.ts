import { type Command, Option } from "commander";

/** For text files that can be read in more than one way. */
export interface TableFlags {
  format?: string;
  delimiter?: string;
  header?: boolean;
  decimal?: string;
}

export function addTableFlags(command: Command): Command {
  return command
    .optionsGroup("Reading files:")
    .option("--format <format>", "the file's format, if its name and contents do not tell")
    .option("--delimiter <character>", "what separates columns; \\t is a tab", (text) => (text === "\\t" ? "\t" : text))
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data")
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","]));
}

export function tableOptions({ format, delimiter, header, decimal }: TableFlags): TableFlags {
  return Object.fromEntries(
    Object.entries({ format, delimiter, header, decimal }).filter(([, value]) => value !== undefined),
  );
}
