/** A message with what settles it, as in `...; give dim <dim 2>`, so that one pattern checks both. */
export function withRemedies(text, { settledBy }) {
  return [
    text,
    ...settledBy.map(({ option, value }) => `<${value === undefined ? option : `${option} ${value}`}>`),
  ].join(" ");
}
