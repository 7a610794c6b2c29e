// While a graph is built, the copies of its sections may be written to. They then go back into its block.
import type { Address } from "../../../src/engine/records.js";
import { Store } from "../../../src/graph/store.js";
import { allowWrites, copiesOf, copyReadOnly, forbidWrites } from "./sections.js";

const { create } = Store;

Store.create = (byteLength, start, fill): Store =>
  create(byteLength, start, (call) => {
    for (const [section, address] of copiesOf(call)) allowWrites(call, address, section);
    fill(call);
    for (const [section, address] of copiesOf(call)) {
      copyReadOnly(call, address, (call.block + section.offset) as Address, section);
      forbidWrites(call, address, section);
    }
  });
