// The measures of hopkit alone that the manual quotes: npm run bench:alone -- NAME [ARGUMENT ...]
const NAMES = ["latency", "footprint", "features", "pool", "points", "live", "embeddings"];

const [name] = process.argv.splice(2, 1);
if (NAMES.includes(name)) await import(`./${name}.js`);
else {
  console.error(`name one of ${NAMES.join(", ")}`);
  process.exitCode = 2;
}

export {};
