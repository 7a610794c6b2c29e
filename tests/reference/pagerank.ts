/** Power iteration, from the definition. Edges are [source, target, weight], and `restarts` sums to 1. */
export function exactPageRank(edges, restarts, restartProb) {
  const totals = restarts.map(() => 0);
  for (const [source, , weight] of edges) totals[source] += weight;
  let scores = restarts;
  for (let left = 1; left > 1e-17; left *= 1 - restartProb) {
    const stuck = scores.reduce((sum, score, node) => (totals[node] === 0 ? sum + score : sum), 0);
    const next = restarts.map((share) => share * (restartProb + (1 - restartProb) * stuck));
    for (const [source, target, weight] of edges)
      if (weight > 0) next[target] += (1 - restartProb) * scores[source] * (weight / totals[source]);
    scores = next;
  }
  return scores;
}

/** The mass that each node must still hold, for these scores to be what forward push has kept. */
export function unspreadMasses(edges, restarts, restartProb, scores) {
  const totals = restarts.map(() => 0);
  for (const [source, , weight] of edges) totals[source] += weight;
  const passedOn = scores.map((score) => (score * (1 - restartProb)) / restartProb);
  const returned = passedOn.reduce((sum, mass, node) => (totals[node] === 0 ? sum + mass : sum), 0);
  const masses = restarts.map((share, node) => share * (1 + returned) - scores[node] / restartProb);
  for (const [source, target, weight] of edges)
    if (weight > 0) masses[target] += passedOn[source] * (weight / totals[source]);
  return masses;
}
