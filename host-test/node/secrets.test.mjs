import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { localSecrets } from '../../dist/host/index.js';
import { fakeGh } from '../support/fake-gh.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { probe, probeEngine } from '../support/probe.mjs';
import { serve } from '../support/server.mjs';

const NAME = 'DSH_PAGES_TEST_SECRET';
const lookUp = (root) => localSecrets(join(root, 'home'), join(root, 'project'))(NAME);

function setEnvironment(t, variables) {
  const before = { ...process.env };
  Object.assign(process.env, variables);
  t.after(() => {
    for (const name of Object.keys(variables)) delete process.env[name];
    Object.assign(process.env, before);
  });
}

test('the sources come in DSH’s order', async (t) => {
  const root = await writeFiles(scratchFolder(), {
    'home/.credentials.yaml': `${NAME}: second\n`,
    'project/.env': `${NAME}=third\n`,
    'home/.env': `${NAME}=fourth\n`,
  });
  setEnvironment(t, { [NAME]: 'first' });
  assert.deepEqual(await lookUp(root), { value: 'first', source: 'env' });
  process.env[NAME] = '';
  assert.deepEqual(await lookUp(root), { value: 'second', source: 'file' });
  rmSync(join(root, 'home/.credentials.yaml'));
  assert.deepEqual(await lookUp(root), { value: 'third', source: 'project-env' });
  rmSync(join(root, 'project/.env'));
  assert.deepEqual(await lookUp(root), { value: 'fourth', source: 'user-env' });
  rmSync(join(root, 'home/.env'));
  assert.equal(await lookUp(root), undefined);
});

test('DSH 0.2’s credentials file outranks the environment, and only under refs', async (t) => {
  setEnvironment(t, { [NAME]: 'exported' });
  for (const [text, value] of [
    [`version: 1\nrefs:\n  ${NAME}: saved\n`, 'saved'],
    [`version: 1\n${NAME}: ignored by DSH\n`, 'exported'],
  ]) {
    assert.equal(
      (await lookUp(await writeFiles(scratchFolder(), { 'home/.credentials.yaml': text }))).value,
      value,
    );
  }
});

for (const [what, files] of Object.entries({
  'the credentials file of DSH 0.2': {
    'home/.credentials.yaml': `version: 1\nrefs:\n  ${NAME}: "the-value"\n`,
  },
  'a credentials file with a BOM and CRLF': {
    'home/.credentials.yaml': `\uFEFF${NAME}: the-value\r\nOTHER: x\r\n`,
  },
  'a .env with a BOM, CRLF and quotes': { 'project/.env': `\uFEFF${NAME}="the-value"\r\nOTHER=x\r\n` },
  'an empty credentials file': { 'home/.credentials.yaml': '', 'home/.env': `export ${NAME}=the-value\n` },
  'a folder named .env': { 'project/.env/pyvenv.cfg': '', 'home/.env': `${NAME}=the-value\n` },
})) {
  test(`the value is found with ${what}`, async () => {
    assert.equal((await lookUp(await writeFiles(scratchFolder(), files))).value, 'the-value');
  });
}

test('a broken credentials file fails the call, naming the line but not what it holds', async (t) => {
  const home = await writeFiles(scratchFolder(), { '.credentials.yaml': `A: b\n${NAME}: the-value: x\n` });
  const options = {
    grant: { bindings: [{ name: 'token', secret: { named: NAME } }] },
    secrets: localSecrets(home, home),
  };
  const error = await probe(probeEngine(t), [], options).catch((thrown) => thrown);
  assert.equal(error.code, 'bad-credentials-file');
  assert.match(error.message, /\.credentials\.yaml.*line 2/);
  assert.doesNotMatch(error.message, /the-value/);
});

/** The bearer token that a `github-cli` binding for `host` sends, given the named secrets. */
async function loginFor(t, host, named) {
  const seen = [];
  const { origin } = await serve(t, (request, response) =>
    response.end(String(seen.push(request.headers.authorization))),
  );
  const grant = { origins: [origin], bindings: [{ name: 'login', secret: { 'github-cli': host }, origin }] };
  await probe(probeEngine(t), [{ op: 'fetch', batch: [{ url: origin, credential: 'login' }] }], {
    grant,
    secrets: async (name) => named[name],
  });
  return seen[0]?.replace('Bearer ', '');
}

test('a GitHub login comes from that host’s variables, then from gh', async (t) => {
  setEnvironment(t, {
    PATH: fakeGh({ 'github.com': 'from-gh' }) + delimiter + process.env.PATH,
    GH_TOKEN: 'from-project',
  });
  const set = (...names) => Object.fromEntries(names.map((name) => [name, { value: name, source: 'env' }]));

  assert.equal(await loginFor(t, 'github.com', set('GITHUB_TOKEN', 'GH_TOKEN')), 'GH_TOKEN');
  assert.equal(await loginFor(t, 'github.com', set('GITHUB_TOKEN')), 'GITHUB_TOKEN');
  assert.equal(await loginFor(t, 'github.com', set('GH_ENTERPRISE_TOKEN')), 'from-gh');
  assert.equal(
    await loginFor(t, 'github.com', { GH_TOKEN: { value: 'from-project', source: 'project-env' } }),
    'from-gh',
  );
  assert.equal(
    await loginFor(t, 'git.example', set('GH_TOKEN', 'GH_ENTERPRISE_TOKEN')),
    'GH_ENTERPRISE_TOKEN',
  );
  assert.equal(await loginFor(t, 'git.example', set('GH_TOKEN')), undefined);
});

test('gh runs only for a call that needs its login', async (t) => {
  const folder = fakeGh({ 'github.com': 'from-gh' });
  setEnvironment(t, { PATH: folder + delimiter + process.env.PATH });
  const engine = probeEngine(t);
  const grant = { bindings: [{ name: 'login', secret: { 'github-cli': 'github.com' } }] };

  await probe(engine, [{ op: 'count' }], { grant });
  assert.equal(existsSync(join(folder, 'gh.log')), false);
  assert.deepEqual(await probe(engine, [{ op: 'find', binding: 'login' }], { grant }), ['github-cli']);
  assert.equal(existsSync(join(folder, 'gh.log')), true);
});
