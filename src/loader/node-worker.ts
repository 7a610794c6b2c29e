import { type MessagePort, parentPort } from "node:worker_threads";
import { serve } from "./serve.js";

const port = parentPort as MessagePort;
port.on(
  "message",
  serve((reply, transfer) => port.postMessage(reply, transfer)),
);
port.on("messageerror", (error) => {
  throw error;
});
