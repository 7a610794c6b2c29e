// N-Triples, streamed. The library's lexer is used alone, since its parser refuses the relative IRIs of many data sets.

import { Lexer, type Token } from "n3";
import { plural, show } from "../../errors.js";
import { lineBatches } from "../decoding.js";
import { badFile } from "../errors.js";
import type { Input } from "../source.js";
import { blameOn } from "../table/rows.js";
import type { EdgeList } from "./edge-list.js";

/** The kinds of a line's tokens. A fourth term is the graph of N-Quads. */
const STATEMENT = /^(IRI|blank) IRI (IRI|blank|literal( langcode( dircode)?| typeIRI)?)( IRI| blank)? \. eof$/;

const labelOf = ({ type, value }: Token): string => (type === "blank" ? `_:${value}` : (value as string));

export async function readNTriples(input: Input, edges: EdgeList): Promise<void> {
  const lexer = new Lexer({ lineMode: true });
  const tokensOf = (line: string): Token[] => {
    try {
      return lexer.tokenize(line);
    } catch {
      return [];
    }
  };
  let numLiterals = 0;
  for await (const { lines, first } of lineBatches(input)) {
    const triples: { tokens: Token[]; line: number }[] = [];
    for (const [i, text] of lines.entries()) {
      const tokens = tokensOf(`${text}\n`);
      if (tokens.length === 1) continue;
      if (!STATEMENT.test(tokens.map(({ type }) => type).join(" ")))
        throw badFile(input, `line ${first + i} is not a triple of N-Triples: ${show(text)}`);
      if (tokens[2].type === "literal") numLiterals++;
      else triples.push({ tokens, line: first + i });
    }
    edges.addEnds({ src: 0, relation: 1, dst: 2 }, (term) => {
      const values = triples.map(({ tokens }) => labelOf(tokens[term]));
      return [{ values, blame: blameOn(input, (i) => `line ${triples[i].line} has ${show(values[i])}`) }];
    });
  }
  if (edges.src.length === 0) throw badFile(input, "it has no triple that joins two nodes");
  input.note(`N-Triples; left out ${plural(numLiterals, "triple")} whose object is a literal`);
}
