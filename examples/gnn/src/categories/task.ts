// The classes and the split, defined once for both training and inference.
import { loadWordNet } from "../../../wordnet/graph.js";
import { type Inputs, inputsOf, range } from "../inputs.js";

export interface Task extends Inputs {
  /** By sense id: the class to predict. No feature or edge is made from it. */
  categories: Int32Array;
  /** The senses whose categories training never sees. */
  heldOut: Int32Array;
}

export function loadTask(): Task {
  const wordNet = loadWordNet();
  return {
    ...inputsOf(wordNet),
    categories: Int32Array.from(wordNet.categories),
    // Not a seeded shuffle: that may change between hopkit's releases, and the saved model would not.
    heldOut: range(wordNet.categories.length).filter((id) => id % 10 === 0),
  };
}
