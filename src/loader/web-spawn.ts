// Starts Web Workers: from the worker's file or, where a bundler has left that behind, from its text.
import type { Reply, Request, Spawn } from "./messages.js";

/** Resolves once the worker's script has run. */
function started(worker: Worker): Promise<Worker> {
  return new Promise((resolve, reject) => {
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      reject(event.message);
    };
  });
}

/** Set once the file has been missed, as it is under esbuild and `vite dev`. */
let urlOfText: Promise<string> | undefined;

async function startWorker(): Promise<Worker> {
  try {
    // Bundlers look for exactly this expression. The file comes first, since a content security policy may forbid blobs.
    if (!urlOfText) return await started(new Worker(new URL("./worker.web.js", import.meta.url), { type: "module" }));
  } catch {}
  urlOfText ??= import("../../build/worker.web.txt").then(({ default: text }) =>
    URL.createObjectURL(new Blob([text], { type: "text/javascript" })),
  );
  try {
    return await started(new Worker(await urlOfText, { type: "module" }));
  } catch (cause) {
    // The file may have been missed only for a moment.
    urlOfText = undefined;
    throw cause;
  }
}

export const spawn: Spawn = (onReply, onDeath) => {
  let running: Worker | undefined;
  // Requests wait for a worker that runs, since one that fails to load would lose what was transferred to it.
  const waiting: [Request, ArrayBuffer[]][] = [];
  const starting = startWorker()
    .then(
      (worker) => {
        running = worker;
        worker.onmessage = ({ data }: MessageEvent<Reply>) => onReply(data);
        worker.onmessageerror = () => onDeath("its reply could not be read");
        worker.onerror = (event) => {
          event.preventDefault();
          onDeath(event.message);
        };
        for (const [request, transfer] of waiting.splice(0)) worker.postMessage(request, transfer);
      },
      (cause) =>
        onDeath(
          `its script did not load${cause ? ` (${cause})` : ""}. ` +
            "Copy node_modules/hopkit/dist/worker.web.js into the folder that your bundle is served from",
        ),
    )
    .catch((cause) => onDeath(`a request could not be sent (${cause})`));
  return {
    post(request, transfer) {
      if (running) running.postMessage(request, transfer);
      else waiting.push([request, transfer]);
    },
    setBusy() {},
    async terminate() {
      waiting.length = 0;
      starting.then(() => running?.terminate());
      // Browsers let a busy worker run on for a while, and do not say when it stops.
      return false;
    },
  };
};
