// The server as a client sees it. These need no browser.

import { once } from "node:events";
import { mkdirSync, symlinkSync } from "node:fs";
import { type IncomingMessage, request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";

import { calltape, run, tapes } from "./record";
import { expect, serverTest as test } from "./viewer";

/** Unlike `fetch`, it sends the path and the Host as they are given. */
async function send(url: string, path: string, options: { method?: string; headers?: Record<string, string> } = {}) {
  const [response] = (await once(request(url, { path, ...options }).end(), "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("nothing is served without this run's token, or under another host name", async ({ serve }) => {
  const [url, otherUrl] = [await serve("cake.tape"), await serve("cake.tape")];
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/$/);
  const [own, other] = [new URL(url).pathname, new URL(otherUrl).pathname];
  for (const prefix of ["/", "//", other, `${own.slice(0, -2)}/`]) {
    for (const path of ["", "viewer.js", "api/tapes", "api/call?call=1.1"]) {
      expect((await send(url, prefix + path)).status, prefix + path).toBe(403);
    }
  }
  const statusFor = async (host: string) => (await send(url, `${own}api/call?call=1.1`, { headers: { host } })).status;
  const hosts = [
    "localhost:7070",
    "127.0.0.1",
    "example.test",
    "127.0.0.1.example.test:80",
    "localhost:80@example.test",
  ];
  expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 200, 403, 403, 403]);
  expect((await send(url, `${own}api/tapes`, { method: "POST" })).status).toBe(405);
});

test("the page has a strict policy, and no file is served by its path", async ({ serve }) => {
  const url = await serve("cake.tape");
  const own = new URL(url).pathname;
  const { headers } = await send(url, own);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none';.*script-src 'self';/);
  expect(headers["content-security-policy"]).not.toContain("unsafe");
  expect([headers["referrer-policy"], headers["cache-control"]]).toEqual(["no-referrer", "no-store"]);
  for (const path of ["cake.tape", "../cake.tape", "api/../cake.tape", "%2e%2e/cake.tape"]) {
    expect((await send(url, own + path)).status, path).toBe(404);
  }
});

test("a bad question gets an error that names its cause", async ({ serve }) => {
  const url = await serve("cake.tape");
  const errors = {
    call: "400 call is missing",
    "source?call=cake.tape": '400 call "cake.tape": a call id is RECORDING.CALL',
    "call?call=other:1.1": "404 there is no tape other",
    "page?call=9.1": "404 there is no recording 9",
    "page?call=1.1&from=x": '400 from "x": a position is',
    "recordings?order=size": "400 order: unknown variant `size`",
    "find?text=": "400 the text to find is empty",
    "timeline?in=1&from=1m30s&to=1ns": "200 ",
    "timeline?in=1&from=9&to=1": '400 from "9": expected a time with a unit',
    "recordings?offset=1.000": '400 offset "1.000": a dot is a decimal point',
    "recordings?offset=18446744073709551615": '200 {"listed":1,"rows":[]',
  };
  for (const [question, expected] of Object.entries(errors)) {
    const { status = 0, body } = await send(url, `${new URL(url).pathname}api/${question}`);
    expect(`${status} ${body}`.slice(0, expected.length)).toBe(expected);
  }
});

test("--port is used, and one that is taken is an error", async ({ serve }) => {
  const { port } = new URL(await serve("cake.tape"));
  await expect(run(calltape, ["view", "--no-open", "--port", port, join(tapes, "cake.tape")])).rejects.toMatchObject({
    code: 2,
    stderr: `calltape: port ${port} is in use; choose another, or leave --port out\n`,
  });
});

test("a tape that can never be opened is no change at each look", async ({ serve, request: client }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  symlinkSync(join(tapes, "cake.tape"), join(outputDir, "cake.tape"));
  symlinkSync(join(tapes, "none.tape"), join(outputDir, "dangling.tape"));
  const url = await serve(outputDir);
  const look = async () => (await client.get(`${url}api/tapes`)).text();
  const first = await look();
  expect(first).toContain("there is no such file");
  expect(await look()).toBe(first);
});
