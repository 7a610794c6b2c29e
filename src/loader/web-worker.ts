import { serve } from "./serve.js";

const handle = serve((reply, transfer) => self.postMessage(reply, { transfer }));
self.onmessage = ({ data }) => handle(data);
self.onmessageerror = () => {
  throw new Error("a request could not be read");
};
// web-spawn.ts sends nothing until it has heard this.
self.postMessage("started");
