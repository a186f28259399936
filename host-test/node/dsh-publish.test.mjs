/** The main job, in real headless DSH with the tarball installed, against the GitHub simulator. */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../support/chromium.mjs';
import { startDsh } from '../support/dsh.mjs';
import { DSH, OLDEST_DSH } from '../support/dsh-versions.mjs';
import { CORPORA, NEEDS_CORPORA, ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { serve } from '../support/server.mjs';
import { startSite } from '../support/site.mjs';

const NOTE = { slug: 'note', title: 'A note', description: 'For a test', content: '# A note\n\nHello.' };
const allow = () => 'allowed-once';
const linkIn = (text) => /http:\/\/[^\s)]+\//.exec(text)?.[0] ?? assert.fail(`no link in: ${text}`);
const textAt = async (url) => (await fetch(url)).text();

/** DSH on a simulated site. `assertUnchanged()` checks that nothing has been committed. */
async function start(t, { options, env, ...rest } = {}) {
  const site = await startSite(t);
  const before = await site.commitCount();
  const dsh = await startDsh(t, {
    options: { ...site.options, ...options },
    env: { ...site.env, ...env },
    ...rest,
  });
  return { site, dsh, assertUnchanged: async () => assert.equal(await site.commitCount(), before) };
}

function copyOf(folder) {
  const copy = scratchFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

/** The first heading, and the width that each image of the page's own has, in Chromium. */
async function view(t, url) {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => route.abort(),
  );
  await page.goto(url);
  return page.evaluate(async () => {
    const images = [...document.images].filter((image) => image.src.startsWith(location.origin));
    await Promise.all(images.map((image) => Object.assign(image, { loading: 'eager' }).decode()));
    return {
      heading: document.querySelector('h1').textContent,
      widths: images.map((image) => image.naturalWidth),
    };
  });
}

/** Does what DSH's own web fetch does at its first use, and returns the version that it loaded. */
const LOAD_UNDICI = `async () => {
  const { createRequire } = process.getBuiltinModule('node:module');
  const require = createRequire(${JSON.stringify(join(dirname(DSH.script), 'node_modules/@deepseek-ai/dsh-web-fetch-http/'))});
  const undici = require('undici');
  return [require('undici/package.json').version, undici.getGlobalDispatcher() instanceof undici.Agent];
}`;

const REPORT = {
  folder: join(ROOT, 'examples', 'report'),
  path: 'report.md',
  image: 'hit-rate.png',
  heading: 'Sizing the catalogue cache',
};

for (const { folder, path, image, heading, testOptions, how = '', host, env, withUndici } of [
  REPORT,
  { ...REPORT, how: ' with undici 8 loaded', withUndici: true },
  // Loopback goes round the proxy, but through the undici that DSH then installs.
  { ...REPORT, how: ' with a proxy set', env: { HTTPS_PROXY: 'http://127.0.0.1:9' } },
  { ...REPORT, how: ` in DSH ${OLDEST_DSH.version}`, host: OLDEST_DSH },
  {
    folder: join(CORPORA, 'command-line-guide'),
    path: 'README.md',
    image: 'cowsay.png',
    heading: 'The Art of Command Line',
    testOptions: NEEDS_CORPORA,
  },
]) {
  test(
    `“${heading}” is published, served, updated, listed, read and deleted${how}`,
    testOptions,
    async (t) => {
      const source = readFileSync(join(folder, path), 'utf8');
      const picture = readFileSync(join(folder, image));
      const { site, dsh } = await start(t, { host, env, workspace: copyOf(folder), approve: allow });
      if (withUndici) assert.match(String(await dsh.inside(LOAD_UNDICI)), /^8\..*,true$/);

      const url = linkIn(
        await dsh.call('artifact_publish', { path, slug: 'page', title: heading, description: 'First' }),
      );
      assert.equal(url, `${site.github.siteUrl}page/`);
      assert.ok(dsh.questions[0].reason.includes(url));
      const seen = await view(t, url);
      assert.ok(seen.heading.includes(heading));
      assert.deepEqual(seen.widths, [picture.readUInt32BE(16)]);

      await dsh.call('write', { file_path: 'next.md', content: `${source}\nA later addition.\n` });
      assert.equal(
        linkIn(await dsh.call('artifact_publish', { id: 'page', path: 'next.md', description: 'Second' })),
        url,
      );
      assert.match(await textAt(url), /A later addition/);
      assert.deepEqual(Buffer.from(await (await fetch(url + image)).arrayBuffer()), picture);

      assert.ok((await dsh.call('artifact_list', {})).includes(url));
      assert.ok((await dsh.call('artifact_read', { id: 'page', limit: 500 })).includes(source.slice(0, 500)));

      assert.doesNotMatch(await dsh.call('artifact_delete', { id: 'page' }), /^Error/);
      assert.equal((await fetch(url)).status, 404);
      assert.deepEqual(
        dsh.questions.map(({ toolName }) => toolName),
        ['artifact_publish', 'artifact_publish', 'artifact_delete'],
      );
      assert.ok(!JSON.stringify([dsh.request.messages, dsh.questions]).includes(site.github.token));
      assert.equal((await dsh.finish()).stderr, '');
    },
  );
}

test('a refused approval writes nothing', async (t) => {
  const { dsh, assertUnchanged } = await start(t, { approve: () => 'rejected' });
  assert.match(await dsh.call('artifact_publish', NOTE), /^Error: \[approval-refused\] .+\n.+/);
  assert.equal(dsh.questions.length, 1);
  await assertUnchanged();
});

test('with nobody to ask, nothing is written', async (t) => {
  const { dsh, assertUnchanged } = await start(t);
  assert.match(await dsh.call('artifact_publish', NOTE), /^Error: \[approval-unavailable\]/);
  await assertUnchanged();
});

test('Full access publishes without a question', async (t) => {
  const { dsh } = await start(t, {
    env: { DSH_PERMISSION_MODE: 'danger-full-access' },
    approve: () => 'rejected',
  });
  assert.match(await textAt(linkIn(await dsh.call('artifact_publish', NOTE))), /Hello/);
  assert.deepEqual(dsh.questions, []);
});

test('a session with no sandbox that still asks, as Auto review does, is asked', async (t) => {
  const { dsh, assertUnchanged } = await start(t, {
    env: { DSH_PERMISSION_MODE: 'danger-full-access' },
    patch: [
      { id: 'approval', config: { policy: 'ask' } },
      { id: 'permission', disabled: true },
    ],
    approve: () => 'rejected',
  });
  assert.match(await dsh.call('artifact_publish', NOTE), /^Error: \[approval-refused\]/);
  await assertUnchanged();
});

test('an answer that is new to us does not approve', async (t) => {
  const { dsh, assertUnchanged } = await start(t, { approve: () => 'deferred' });
  assert.match(await dsh.call('artifact_publish', NOTE), /^Error: \[approval-unavailable\]/);
  await assertUnchanged();
});

test('a subagent may list but not publish, even under Full access and through the service', async (t) => {
  const { dsh, assertUnchanged } = await start(t, { env: { DSH_PERMISSION_MODE: 'danger-full-access' } });
  await dsh.delegate();
  assert.ok(!dsh.request.tools.includes('artifact_publish'));
  assert.doesNotMatch(await dsh.call('artifact_list', {}), /^Error/);
  assert.match(await dsh.call('artifact_publish', NOTE), /^Error/);
  const viaService = `(ctx) => ctx.get('dshPages').call('artifact_publish', ${JSON.stringify(NOTE)}).catch(({ code }) => code)`;
  assert.equal(await dsh.inside(viaService), 'unknown-tool');
  await assertUnchanged();
});

test('cancelling the turn while the person decides ends the call, and writes nothing', async (t) => {
  const { dsh, assertUnchanged } = await start(t, { approve: () => 'cancel-turn' });
  dsh.request.call('artifact_publish', NOTE);
  assert.equal((await dsh.exit).status, 1);
  assert.equal(dsh.questions.length, 1);
  await assertUnchanged();
});

test('with undici 8 loaded, a file that is sent in chunks arrives whole', async (t) => {
  const data = randomBytes(300_000);
  const workspace = await writeFiles(scratchFolder(), { 'data.bin': data });
  const { dsh } = await start(t, { workspace, approve: allow });
  await dsh.inside(LOAD_UNDICI);
  const url = linkIn(await dsh.call('artifact_publish', { ...NOTE, assets: [{ path: 'data.bin' }] }));
  assert.deepEqual(Buffer.from(await (await fetch(`${url}data.bin`)).arrayBuffer()), data);
});

test('the manual’s dynamic plugin publishes from its sandbox, under the same approval', async (t) => {
  const [, host] = /```js\n([^]+?)```/.exec(readFileSync(join(ROOT, 'docs', 'dsh.md'), 'utf8'));
  const runner = { id: 'runner', name: '@deepseek-ai/dsh-cordis-host-runner' };
  const answers = ['rejected', 'allowed-once'];
  const { dsh, assertUnchanged } = await start(t, {
    patch: [{ insert: [runner] }],
    approve: () => answers.shift(),
  });

  const started = await dsh.inside(`(ctx, agent) => {
    const runner = ctx.get('dynamicCordisRunner');
    const { pluginId, packageId } = runner.define({
      sessionId: agent.session.header.id,
      plugin: { kind: 'new', idPrefix: 'note' },
      name: 'Note',
      purpose: 'A test',
      code: ${JSON.stringify({ host })},
    });
    return runner.run(agent, pluginId, packageId, 'run');
  }`);
  assert.ok(started.ok, JSON.stringify(started));

  assert.match(await dsh.call('share_note', { text: 'From the sandbox.' }), /approval-refused/);
  await assertUnchanged();
  assert.match(await textAt(await dsh.call('share_note', { text: 'From the sandbox.' })), /From the sandbox/);
  assert.equal(dsh.questions.length, 2);
});

test('the service offers no tool that is meant for a person', async (t) => {
  const { dsh } = await start(t, { approve: allow });
  const { names, refusal } = await dsh.inside(async (ctx) => ({
    names: (await ctx.get('dshPages').tools()).map(({ name }) => name),
    refusal: await ctx
      .get('dshPages')
      .call('setup', {})
      .catch(({ code }) => code),
  }));
  assert.deepEqual(
    [names.includes('artifact_publish'), names.includes('setup'), refusal],
    [true, false, 'unknown-tool'],
  );
});

test('Full access ends for the service with the tool call that had it', async (t) => {
  const { dsh, assertUnchanged } = await start(t, { env: { DSH_PERMISSION_MODE: 'danger-full-access' } });
  await dsh.inside(`(ctx) => {
    const { promise, resolve } = Promise.withResolvers();
    const result = promise.then(() => ctx.get('dshPages').call('artifact_publish', ${JSON.stringify(NOTE)}));
    globalThis.leftBehind = { start: resolve, result };
  }`);
  const code = await dsh.inside(() => {
    globalThis.leftBehind.start();
    return globalThis.leftBehind.result.catch((error) => error.code);
  });
  assert.equal(code, 'approval-unavailable');
  await assertUnchanged();
});

test('a proxy that refuses the connection is named as the cause', async (t) => {
  const proxy = await serve(t, (_, response) => response.end());
  proxy.server.on('connect', (_, socket) => socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n'));
  const { dsh } = await start(t, {
    options: { apiBaseUrl: 'https://github.test/api/v3' },
    env: { HTTPS_PROXY: proxy.origin },
  });
  assert.match(await dsh.call('artifact_publish', NOTE), /^Error: \[network\].*Proxy.*407/);
});
