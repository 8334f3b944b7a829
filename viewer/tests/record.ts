// Records the tapes that the tests open, with the built agent.

import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";

export const run = promisify(execFile);

export const project = resolve(import.meta.dirname, "../..");
export const calltape = join(project, "build/install/calltape/bin/calltape");
export const tapes = join(project, "viewer/build/tapes");
export const failing = join(project, "viewer/build/failing");
export const samples = join(project, "viewer/tests/src");
export const libraries = join(project, "build/workloads/lib/*");
export const sampleClasses = join(tapes, "classes");
const api = join(project, "build/install/calltape/lib/calltape-api.jar");
export const jdkTool = (name: string) => (process.env.JAVA_HOME ? join(process.env.JAVA_HOME, "bin", name) : name);

/** The arguments of `calltape` that record a main class. */
export function recording(tape: string, options: string[], ...program: string[]): string[] {
  const isSample = program[0]?.startsWith("sample.");
  const classPath = isSample ? [sampleClasses, api] : [join(project, "build/workloads/classes"), libraries];
  const java = [jdkTool("java"), "-XX:TieredStopAtLevel=1", "-cp", classPath.join(delimiter)];
  return ["run", "--file", tape, "--cache", join(project, "build/test-cache"), ...options, "--", ...java, ...program];
}

export default async function recordAll() {
  for (const folder of [tapes, failing]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(sampleClasses, { recursive: true });
  const record = (name: string, options: string[], ...program: string[]) =>
    run(calltape, recording(join(tapes, `${name}.tape`), options, ...program));
  const recordSmallOnes = async () => {
    const sources = readdirSync(join(samples, "sample")).map((file) => join(samples, "sample", file));
    await run(jdkTool("javac"), ["-g", "-cp", api, "-d", sampleClasses, ...sources]);
    await record("jackson", ["--methods", "**.ObjectMapper.readValue"], "workloads.JacksonDemo");
    await record("cake", [], "sample.Till", "cake");
    await record("scone", [], "sample.Till", "scone");
    await record("untimed", ["--record-timestamps=false"], "sample.Till", "cake");
    await record("shallow", ["--max-depth", "1"], "sample.Till", "cake");
    await record("empty", ["--methods", "**.Till.mian"], "sample.Till", "cake");
    await record("budget", ["--budget", "2"], "sample.Loom");
    await record("lineless", ["--record-lines", "none"], "sample.Till", "cake");
    await record("ledger", [], "sample.Ledger");
    await record("audit", ["--start", "api"], "sample.Audit");
    await record("siblings", [], "sample.Crowd");
    await record("million", ["--methods", "**.Crowd.tick"], "sample.Crowd");
  };
  const recordLargeOnes = async () => {
    await record("shop", ["--methods", "**.Stock.add"], "workloads.shop.ShopApp");
    const classPath = ["classes", "lib/*"].map((part) => join(project, "build/screens", part)).join(delimiter);
    const java = [
      jdkTool("java"),
      "-XX:TieredStopAtLevel=1",
      "-cp",
      classPath,
      "screens.RunPackage",
      "screens.failing",
    ];
    await run(calltape, ["test", "--file", failing, "--cache", join(project, "build/test-cache"), "--", ...java], {
      cwd: tapes,
    });
  };
  await Promise.all([recordLargeOnes(), recordSmallOnes()]);
}
