// Starts nginx and SeaweedFS on 127.0.0.1, each with all of its files in a folder of the test's.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import { afterAll, vi } from "vitest";

const children = [];
afterAll(async () => {
  await Promise.all(children.map((child) => child.kill("SIGKILL") && once(child, "exit")));
});

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Resolves once `probe` does. */
async function start(program, args, cwd, probe) {
  const path = process.env.HOPKIT_SERVERS ? join(process.env.HOPKIT_SERVERS, program) : program;
  const child = spawn(path, args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn").catch(() => {
    throw new Error(`these tests need ${program} on PATH, or its folder in HOPKIT_SERVERS`);
  });
  children.push(child);
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  const ended = once(child, "close").then(() => Promise.reject());
  await Promise.race([ended, vi.waitFor(probe, { timeout: 90_000, interval: 200 })]).catch((cause) => {
    throw new Error(`${program} did not start:\n${log.slice(-3000)}`, { cause });
  });
}

/** Serves the folder with these `location` blocks, and logs each request's method to `access.log` there. */
export async function startNginx(folder, locations) {
  const [port] = await freePorts(1);
  const temporary = ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    join(folder, "nginx.conf"),
    // As root, nginx looks up a group that Debian lacks. Other users' `user` is ignored.
    `user root; daemon off; master_process off; pid nginx.pid; events {}
    http {
      ${temporary.join(" ")}
      log_format method $request_method;
      server { listen 127.0.0.1:${port}; access_log access.log method; root .; ${locations} }
    }`,
  );
  const origin = `http://127.0.0.1:${port}`;
  await start("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder, () => fetch(origin));
  return origin;
}

/** Gives `put(key, bytes, headers)` and `presign(key)` for a private bucket. */
export async function startS3(parent) {
  const folder = join(parent, "seaweed");
  mkdirSync(folder);
  const credentials = [{ accessKey: "tester", secretKey: "only-for-this-test" }];
  const identities = [{ name: "tester", credentials, actions: ["Admin", "Read", "Write"] }];
  writeFileSync(join(folder, "s3.json"), JSON.stringify({ identities }));
  const flags = ["s3", "master", "volume", "filer"].flatMap((part) => [`-${part}.port`, `-${part}.port.grpc`]);
  const ports = await freePorts(flags.length);
  const args = `server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3 -s3.config=s3.json -s3.port.iceberg=0
    -s3.localSocket=s3.sock -filer.localSocket=filer.sock -master.telemetry=false -master.volumeSizeLimitMB=256
    -volume.max=32 -volume.minFreeSpace=0`.split(/\s+/);

  const [{ accessKey, secretKey }] = credentials;
  const client = new AwsClient({ accessKeyId: accessKey, secretAccessKey: secretKey, service: "s3", retries: 0 });
  const bucket = `http://127.0.0.1:${ports[0]}/graphs`;
  const put = async (key, body, headers = {}) => {
    const response = await client.fetch(`${bucket}/${key}`, { method: "PUT", body, headers });
    if (!response.ok) throw new Error(await response.text());
  };
  await start("weed", [...args, ...flags.map((flag, i) => `${flag}=${ports[i]}`)], folder, async () => {
    await client.fetch(bucket, { method: "PUT" });
    await put("ready", "yes");
  });
  const presign = async (key) => new URL((await client.sign(`${bucket}/${key}`, { aws: { signQuery: true } })).url);
  return { put, presign };
}
