export { isAscii } from "../io/bytes";
export { largestOf, parseIndexes, parseNumbers } from "../io/cells";
export { codeLabels, createNumbering, measureLabels, numberEnds, spellLabels } from "../io/node-codes";
export { splitPlainRows, takePlainColumn } from "../io/plain-rows";
export { createScanner, dropRows, feedScanner, scanRows, takeColumn } from "../io/scanner";
