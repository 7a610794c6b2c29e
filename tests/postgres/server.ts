// A PostgreSQL server of the test's own, on a socket in a temporary folder.
import { execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const DEBIAN = "/usr/lib/postgresql";

function findPrograms(): string {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const found = [...process.env.PATH.split(delimiter), ...debian].find((bin) => existsSync(join(bin, "initdb")));
  if (!found) throw new Error("install PostgreSQL, and put the folder of its initdb on PATH");
  return dirname(realpathSync(join(found, "initdb")));
}

export function startPostgres() {
  const bin = findPrograms();
  const folder = mkdtempSync(join(tmpdir(), "hopkit-pg-"));
  // PostgreSQL refuses to run as root.
  const idOfNobody = (flag) => Number(execFileSync("id", [flag, "nobody"]));
  const user = process.getuid() === 0 ? { uid: idOfNobody("-u"), gid: idOfNobody("-g") } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  // None of the caller's PG variables, which could lead to another server.
  const env = { PATH: process.env.PATH, PGDATA: join(folder, "data"), PGHOST: folder, PGUSER: "test" };
  const run = (program, args, input?) =>
    execFileSync(join(bin, program), args, { ...user, env, input, cwd: folder, encoding: "utf8", maxBuffer: 2 ** 26 });
  const remove = () => rmSync(folder, { recursive: true, force: true });
  try {
    run("initdb", ["--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C", "--no-sync"]);
    run("pg_ctl", ["start", "--wait", "--log=log", `--options=-F -h '' -k '${folder}'`]);
  } catch (error) {
    remove();
    throw error;
  }
  return {
    sql: (text) => run("psql", ["-XqAt", "--set=ON_ERROR_STOP=1", "postgres"], `SET client_encoding = UTF8; ${text};`),
    stop() {
      run("pg_ctl", ["stop", "--mode=immediate"]);
      remove();
    },
  };
}
