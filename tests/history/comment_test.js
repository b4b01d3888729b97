// scripts/ci/comment, against a stand-in for GitHub on the loopback address.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

// More than a page of other people's.
const comments = Array.from({ length: 150 }, (_, id) => ({
  id,
  body: "Thanks",
  user: { type: "User" },
}));
const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
  const route = `${request.method} ${pathname.replace("/repos/a/b/issues", "")}`;
  const edited = route.match(/^PATCH \/comments\/(\d+)$/);
  let answer = {};
  if (request.headers.authorization !== "Bearer secret") response.statusCode = 403;
  else if (route === "GET /7/comments")
    answer = comments.slice(100 * searchParams.get("page") - 100).slice(0, 100);
  else if (route === "POST /7/comments")
    comments.push({ id: comments.length, user: { type: "Bot" }, ...(await json(request)) });
  else if (edited) Object.assign(comments[edited[1]], await json(request));
  else response.statusCode = 404;
  response.end(JSON.stringify(answer));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const folder = mkdtempSync(join(tmpdir(), "clgate-"));

let jobs = 0;

async function afterGate(code, summary, more = {}) {
  writeFileSync(join(folder, "code"), `${code}\n`);
  writeFileSync(join(folder, "summary.md"), summary);
  const env = {
    PATH: process.env.PATH,
    OUTCOME: folder,
    SEEN: join(folder, `seen-${++jobs}`),
    TOKEN: "secret",
    PULL_REQUEST: "7",
    GITHUB_REPOSITORY: "a/b",
    GITHUB_API_URL: `http://127.0.0.1:${server.address().port}`,
    ...more,
  };
  const script = fileURLToPath(new URL("../../scripts/ci/comment", import.meta.url));
  const { stdout } = await promisify(execFile)(script, { env });
  return { stdout, own: comments.slice(150).map(({ body }) => body.replace(/^.*\n/, "")) };
}

await test("one comment is written when a gate fails, and updated from then on", async () => {
  assert.deepEqual(await afterGate(0, "pass"), { stdout: "", own: [] });
  const text = 'slower: "$(x)" \\ é\n';
  assert.deepEqual((await afterGate(1, text)).own, [text]);
  assert.deepEqual((await afterGate(3, "broken")).own, ["broken"]);
  assert.deepEqual((await afterGate(0, "pass")).own, ["pass"]);
  assert.deepEqual((await afterGate(1, "other", { SUBJECT: "gpu" })).own, ["pass", "other"]);
});

await test("another person's comment is left alone, whatever it starts with", async () => {
  const copy = comments[150].body;
  comments[3].body = copy;
  assert.equal((await afterGate(1, "again")).own[0], "again");
  assert.equal(comments[3].body, copy);
});

await test("two gates of one subject in one job keep a comment each", async () => {
  for (const job of ["first", "second"]) {
    const same = { SUBJECT: "twice", SEEN: join(folder, job) };
    await afterGate(1, `strict ${job}`, same);
    const { own } = await afterGate(1, `loose ${job}`, same);
    assert.deepEqual(own.slice(2), [`strict ${job}`, `loose ${job}`]);
  }
});

await test("the action's subject has each input that says what is gated, and where", () => {
  const action = readFileSync(new URL("../../action.yml", import.meta.url), "utf8");
  const subject = action.slice(action.indexOf("SUBJECT:"));
  for (const input of "suite arguments shard build record prepare base device on".split(" "))
    assert.match(subject, new RegExp(`inputs\\.${input}\\b`));
});

await test("a token that may not write gives a warning, and no failure", async () => {
  assert.match((await afterGate(1, "slower", { TOKEN: "fork" })).stdout, /^::warning::/);
});

server.close();
rmSync(folder, { recursive: true });
