// The child process behind one loader of examples/pyg. Only that package speaks its protocol.
import { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { HopkitError } from "../../index.js";
import { readFrames, writeFrame } from "../frames.js";
import { PygServer } from "../pyg-server.js";

interface Request {
  id: number;
  method: keyof PygServer;
  argument: never;
}

async function answer(server: PygServer, { id, method, argument }: Request): Promise<void> {
  try {
    writeFrame(process.stdout, { id, result: await server[method](argument) });
  } catch (error) {
    if (!(error instanceof HopkitError)) throw error;
    writeFrame(process.stdout, { id, error: error.message });
  }
}

export const pygCommand = new Command("pyg").description("serve a loader of hopkit_pyg").action(async () => {
  process.stdout.write(`hopkit pyg ${manifest.version}\n`);
  const server = new PygServer();
  // Reading never waits for an answer, so that the end of Python is seen even while a URL stalls.
  let answered = Promise.resolve();
  for await (const request of readFrames(process.stdin))
    answered = answered.then(() => answer(server, request as Request));
  process.exit(0);
});
