/** The table of allow and deny cases that every host must pass. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { consentingInAdvance, viaFetch, viaNodeHttp } from '../../dist/host/index.js';
import { fakeGh } from '../support/fake-gh.mjs';
import { ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { probe, probeEngine } from '../support/probe.mjs';
import { serve } from '../support/server.mjs';

const table = JSON.parse(readFileSync(join(ROOT, 'host-test', 'capability-cases.json'), 'utf8'));
Object.assign(process.env, table.secrets.env);
process.env.PATH = fakeGh(table.secrets['github-cli']) + delimiter + process.env.PATH;

const fetching = table.cases.filter(({ steps }) => steps.some(({ op }) => op === 'fetch'));
check(table.cases, viaFetch);
check(fetching, viaNodeHttp);

function check(cases, transport) {
  const engine = probeEngine({ after }, { transport });
  for (const template of cases) checkCase(engine, `${template.name} (${transport.name})`, template);
}

function checkCase(engine, name, template) {
  test(name, async (t) => {
    const root = makeFixture();
    const requests = [];
    const questions = [];
    const b = await serveRoutes(t, 'b', requests, '');
    const a = await serveRoutes(t, 'a', requests, b.origin);
    const closed = await serve(t, () => {});
    await closed.close();
    const values = {
      root,
      a: a.origin,
      b: b.origin,
      'a-port': a.port,
      'b-port': b.port,
      closed: closed.origin,
    };
    const defaults = { workspace: '{root}/workspace', requests: [], questions: [], after: [] };
    const example = fill({ ...defaults, ...template, grant: { ...table.grant, ...template.grant } }, values);
    await writeFiles(root, example.files ?? {});

    const running = run(engine, example, root, questions);

    if (example.trap) await assert.rejects(running, { code: 'trap', message: /its grant lacks/ });
    else
      assertMatches(
        await running,
        example.steps.map((step) => step.expect),
      );
    assertMatches(requests, example.requests);
    assert.deepEqual(questions, example.questions);
    assertMatches(
      example.after.map(({ path }) => inspect(root, path)),
      example.after,
    );
  });
}

function run(engine, { steps, grant, workspace, remote, approver, during }, root, questions) {
  if (during === 'describe') return engine.describe({ probe: { grant, inDescribe: steps } });
  const person = async (question) => {
    const answer = { allows: 'allowed', refuses: 'refused' }[approver];
    if (answer) questions.push(question);
    return answer ?? 'unavailable';
  };
  return probe(engine, during ? [] : steps, {
    grant,
    inGrantFor: during ? steps : [],
    remote,
    workspace: workspace ?? undefined,
    home: join(root, 'home'),
    secrets: async (name) => table.secrets.env[name] && { value: table.secrets.env[name], source: 'env' },
    ask: approver === 'in-advance' ? consentingInAdvance(person) : person,
  });
}

function fill(template, values) {
  const replace = (text) => text.replaceAll(/\{([a-z-]+)\}/g, (whole, name) => values[name] ?? whole);
  return JSON.parse(JSON.stringify(template), (_, value) =>
    typeof value === 'string' ? replace(value) : value,
  );
}

function assertMatches(actual, expected) {
  assert.deepEqual(narrowed(actual, expected), expected);
}

/** `actual`, without the keys that `expected` does not list. */
function narrowed(actual, expected) {
  if (Array.isArray(actual)) return actual.map((item, index) => narrowed(item, expected?.[index]));
  if (actual?.constructor !== Object || expected?.constructor !== Object) return actual;
  return Object.fromEntries(Object.keys(expected).map((key) => [key, narrowed(actual[key], expected[key])]));
}

function makeFixture() {
  const root = scratchFolder();
  for (const { path, folder, link, fifo, text } of table.fixture) {
    const absolute = join(root, path);
    mkdirSync(folder ? absolute : dirname(absolute), { recursive: true });
    if (link) symlinkSync(link, absolute);
    else if (fifo) execFileSync('mkfifo', [absolute]);
    else if (!folder) writeFileSync(absolute, text);
  }
  return root;
}

function inspect(root, path) {
  const absolute = join(root, path);
  if (!existsSync(absolute)) return { path, missing: true };
  const stats = statSync(absolute);
  return {
    path,
    mode: (stats.mode & 0o777).toString(8),
    text: stats.isFile() && readFileSync(absolute, 'utf8'),
  };
}

function serveRoutes(t, server, requests, redirectOrigin) {
  const gathered = [];
  const ok = (response) =>
    response.writeHead(200, { 'X-Mixed-Case': 'Yes', 'Content-Length': 5 }).end('hello');
  const begin = (response, then) => response.writeHead(200, { 'Content-Length': 100 }).write('hello', then);
  const routes = {
    '/ok': ok,
    '/echo': (response, body) => response.writeHead(200, { 'X-Echo': body }).end(body),
    '/busy': (response) => response.writeHead(503, { 'Retry-After': 0 }).end('busy'),
    '/redirect': (response) => response.writeHead(302, { Location: `${redirectOrigin}/ok` }).end(),
    '/together': (response) => gathered.push(response) === 3 && gathered.forEach(ok),
    '/silent': () => {},
    '/stall': (response) => begin(response),
    '/cut': (response) => begin(response, () => response.destroy()),
    '/hang-up': (response) => response.destroy(),
    async '/drip'(response) {
      for (let count = 0; count < 15; count += 1) await sleep(100, response.write('.'));
      response.end();
    },
    '/endless'(response) {
      const more = () => response.write('.'.repeat(1 << 20));
      response.on('drain', more);
      more();
    },
  };
  return serve(t, async (request, response) => {
    const { method, url: path, headers } = request;
    const body = await readText(request);
    requests.push({ server, method, path, headers, body, authorization: headers.authorization ?? null });
    routes[path.split('?')[0]](response, body);
  });
}
