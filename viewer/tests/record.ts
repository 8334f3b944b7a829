// Records the tapes that the tests open, with the built agent.

import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

export const run = promisify(execFile);

export const project = resolve(import.meta.dirname, "../..");
export const calltape = join(project, "build/install/calltape/bin/calltape");
export const tapes = join(project, "viewer/build/tapes");
export const failing = join(project, "viewer/build/failing");
/** Two JVMs' tapes. That of the tests which fail is the later one, also by its name. */
export const suite = join(project, "viewer/build/suite");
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

const frameworks = ["classes", "lib/*"].map((part) => join(project, "build/screens", part)).join(delimiter);

/** The arguments of `calltape` that run a package of tests. */
export function testing(folder: string, testPackage: string, ...options: string[]): string[] {
  const java = [jdkTool("java"), "-XX:TieredStopAtLevel=1", "-cp", [sampleClasses, frameworks].join(delimiter)];
  const flags = ["--file", folder, "--cache", join(project, "build/test-cache"), ...options];
  return ["test", ...flags, "--", ...java, "screens.RunPackage", testPackage];
}

export default async function recordAll() {
  for (const folder of [tapes, failing, suite]) rmSync(folder, { recursive: true, force: true });
  mkdirSync(sampleClasses, { recursive: true });
  const record = (name: string, options: string[], ...program: string[]) =>
    run(calltape, recording(join(tapes, `${name}.tape`), options, ...program));
  const files = readdirSync(samples, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".java"));
  const flags = ["-g", "-proc:none", "-cp", [api, frameworks].join(delimiter), "-d", sampleClasses];
  await run(jdkTool("javac"), [...flags, ...files], { cwd: samples });
  const recordSmallOnes = async () => {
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
    await record("relay", [], "sample.Relay");
    await record("lineless-relay", ["--record-lines", "none"], "sample.Relay");
    await record("counter", [], "sample.Counter");
    await record("spaced", [], "sample.Till", "ice  tea");
    await record("unspaced", [], "sample.Till", "ice tea");
    const { stdout: sungMs } = await record("choir", ["--methods", "**.Choir.perform"], "sample.Choir");
    writeFileSync(join(tapes, "choir.txt"), sungMs);
    await run(calltape, testing(suite, "suite.early", "--keep-tapes", "all", "--budget", "none"), { cwd: tapes });
    // A tape's name has the second in which it began, and then a random part.
    await setTimeout(1000);
    await run(calltape, testing(suite, "suite.late"), { cwd: tapes });
    await record("siblings", [], "sample.Crowd");
    await record("million", ["--methods", "**.Crowd.tick"], "sample.Crowd");
  };
  const recordLargeOnes = async () => {
    await record("shop", ["--methods", "**.Stock.add"], "workloads.shop.ShopApp");
    await run(calltape, testing(failing, "screens.failing"), { cwd: tapes });
  };
  await Promise.all([recordLargeOnes(), recordSmallOnes()]);
}
