import { type Command, Option } from "commander";

/** For text files that can be read in more than one way. */
export interface TableFlags {
  format?: string;
  delimiter?: string;
  quoting?: string;
  header?: boolean;
  decimal?: string;
  encoding?: string;
}

export function addTableFlags(command: Command): Command {
  return command
    .optionsGroup("Reading files:")
    .option("--format <format>", "the file's format, if its name and contents do not tell")
    .option("--delimiter <character>", "what separates columns, of one character or several; \\t is a tab", (text) =>
      text.replaceAll("\\t", "\t"),
    )
    .addOption(
      new Option(
        "--quoting <style>",
        "how quotes are escaped, if cells have any; postgres is COPY's text format",
      ).choices(["double", "backslash", "none", "postgres"]),
    )
    .option("--header", "the first row names the columns")
    .option("--no-header", "the first row is data")
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","]))
    .option("--encoding <label>", "of text with no byte-order mark, such as windows-1252 (default: utf-8)");
}

export function tableOptions({ format, delimiter, quoting, header, decimal, encoding }: TableFlags): TableFlags {
  return { format, delimiter, quoting, header, decimal, encoding };
}
