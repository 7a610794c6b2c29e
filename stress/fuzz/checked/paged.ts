// A paged store counts on its marks being new pages, which the checked engine poisons. Calls must leave them clear.
import { PagedStore } from "../../../src/paged/store.js";
import { PagedCall } from "../../../src/paged/window.js";
import { fault } from "./shadow.js";

const { open } = PagedStore;
const { run } = PagedCall;

const marksOf = ({ pages, marks, marksBytes }: PagedStore): Uint8Array =>
  new Uint8Array(pages.memory.data.buffer, marks, marksBytes);

PagedStore.open = async (...args): Promise<PagedStore> => {
  const store = await open(...args);
  marksOf(store).fill(0);
  return store;
};

PagedCall.run = async (store, body) => {
  const result = await run(store, body);
  if (marksOf(store).some(Boolean)) fault("a paged call left a mark set");
  return result;
};
