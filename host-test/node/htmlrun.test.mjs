/** Both official clients and our CLI share one simulator, one config file and one set of links. */
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../support/chromium.mjs';
import { makeCli } from '../support/cli.mjs';
import { startDsh } from '../support/dsh.mjs';
import { OFFICIAL_CLIENTS, runClient, signedIn, signedOut } from '../support/htmlrun.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startGitHub } from '../support/simulator.mjs';

// The Python client parses a page and writes it again, which leaves this one as it is.
const PAGE = '<html><head><meta charset="utf-8"/><title>计划</title></head><body><p>你好</p></body></html>';
const configOf = (env) => readFileSync(join(env.HTMLRUN_CONFIG_DIR, 'config'), 'utf8');

async function startService(t) {
  const github = await startGitHub({ empty: true });
  t.after(() => github.stop());
  return github.htmlRun;
}

async function computer(env, files = { '页 面/a.html': PAGE }) {
  const cli = makeCli({ env, workspace: await writeFiles(scratchFolder(), files) });
  return {
    ours: (action, args) => cli.call('htmlrun', { action, ...args }, '--yes'),
    async theirs(client, ...args) {
      const { status, stdout, stderr } = await runClient(client(), args, { cwd: cli.workspace, env });
      return { status, output: stdout + stderr };
    },
  };
}

/** What the service received while `action` ran, but for the name of the client. */
async function requestsOf(service, action) {
  const earlier = (await service.log()).length;
  await action();
  return (await service.log()).slice(earlier).map(({ method, path, headers, body }) => {
    const { cliVersion, ...fields } = JSON.parse(body || '{}');
    return { method, path, authorization: headers.authorization, fields, hasVersion: Boolean(cliVersion) };
  });
}

for (const [name, client] of Object.entries(OFFICIAL_CLIENTS)) {
  test(`an activation that we start is finished by the ${name} client, and the other way round`, async (t) => {
    const service = await startService(t);
    const [first, second] = [signedOut(service), signedOut(service)];

    const a = await computer(first);
    await fetch((await a.ours('check')).activateUrl, { method: 'POST' });
    assert.equal(statSync(join(first.HTMLRUN_CONFIG_DIR, 'config')).mode & 0o777, 0o600);
    assert.match(configOf(first), /pending_code/);
    assert.equal((await a.theirs(client, '--check')).status, 0);
    assert.doesNotMatch(configOf(first), /pending_code/);

    const b = await computer(second);
    const [link] = /http:\S+\/activate\/\d+/.exec((await b.theirs(client, '--check')).output);
    assert.equal((await b.ours('check')).status, 'pending');
    await fetch(link, { method: 'POST' });
    assert.equal((await b.ours('check')).status, 'ready');
  });

  test(`a login, a link and a logout are shared with the ${name} client`, async (t) => {
    const service = await startService(t);
    const { ours, theirs } = await computer(signedOut(service));
    const file = '页 面/a.html';

    assert.equal((await theirs(client, 'login', '--token', await service.addToken())).status, 0);
    const { output } = await theirs(client, 'publish', file);
    const { url, version } = await ours('publish', { file });
    assert.ok(output.includes(url), output);
    assert.equal(version, 2);

    await ours('logout');
    assert.notEqual((await theirs(client, 'publish', file)).status, 0);
    await ours('login', { token: await service.addToken('another') });
    await ours('publish', { file });
    await theirs(client, 'publish', file);
    assert.deepEqual(
      (await service.artifacts()).map((each) => [each.account, each.version]),
      [
        ['someone', 2],
        ['another', 2],
      ],
    );

    await theirs(client, 'logout');
    assert.equal((await ours('whoami')).status, 'signed-out');
  });

  test(`our requests are those of the ${name} client`, async (t) => {
    const service = await startService(t);
    const { ours, theirs } = await computer(signedOut(service));
    const [file, token] = ['页 面/a.html', await service.addToken()];
    const both = async (args, action, fields) => [
      await requestsOf(service, () => theirs(client, ...args)),
      await requestsOf(service, () => ours(action, fields)),
    ];
    const same = ([expected, actual]) => {
      assert.equal(expected.length, 1);
      assert.deepEqual(actual, expected);
    };

    const started = await requestsOf(service, () => theirs(client, '--check'));
    await ours('logout');
    same([started, await requestsOf(service, () => ours('check'))]);

    // We first read whose token it is, for the question.
    const [login, [lookUp, ...rest]] = await both(['login', '--token', token], 'login', { token });
    assert.equal(lookUp.path, '/api/token/status');
    same([login, rest]);

    same(await both(['--check'], 'check'));
    same(await both(['publish', file, '--no-inline'], 'publish', { file, noInline: true }));
    same(
      await both(['publish', file, '--new', '--note', '备注'], 'publish', {
        file,
        forceNew: true,
        note: '备注',
      }),
    );
  });
}

test('our pairing request is that of the Node client', async (t) => {
  const service = await startService(t);
  const { ours, theirs } = await computer(signedOut(service));
  const code = await service.pairingCode(await service.addToken());
  const expected = await requestsOf(service, async () =>
    assert.equal((await theirs(OFFICIAL_CLIENTS.Node, 'bind', code)).status, 0),
  );
  assert.deepEqual(await requestsOf(service, () => ours('bind', { code })), expected);
});

test('a page with all that the official clients miss works in Chromium from one request', async (t) => {
  const service = await startService(t);
  const picture = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="1"/>`;
  const { ours } = await computer(await signedIn(service), {
    'site/index.html': `<!doctype html><title>All</title><link rel=stylesheet href=a.css><link rel=stylesheet href=print.css media=print>
      <style>p { background: url(a.svg) }</style><script>order = []</script><script defer src=late.js></script><script type=module src=main.js></script>
      <img srcset="a.svg 1x"><img src="%E5%9B%BE.svg"><img src=../up.svg><video poster=a.svg></video>
      <p style="border-image: url(a.svg)">Text</p><script>order.push('inline')</script><img src=gone.png hidden>`,
    'site/a.css': '@import "b.css";',
    'site/b.css': 'p { color: rgb(1, 2, 3) }',
    'site/print.css': 'p { color: red }',
    'site/late.js': 'order.push("</script>")',
    'site/main.js': 'import { word } from "./word.js"; order.push(word)',
    'site/word.js': 'export const word = "module"',
    'site/a.svg': picture(1),
    'site/图.svg': picture(2),
    'up.svg': picture(3),
  });
  const { url, warnings } = await ours('publish', { file: 'site/index.html' });
  assert.deepEqual(
    warnings.map((warning) => warning.includes('gone.png')),
    [true],
  );

  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  const seen = await page.evaluate(() => ({
    order: globalThis.order,
    color: getComputedStyle(document.querySelector('p')).color,
    widths: [...document.images].map((image) => image.naturalWidth),
  }));
  assert.deepEqual(seen, {
    order: ['inline', '</script>', 'module'],
    color: 'rgb(1, 2, 3)',
    widths: [1, 2, 3, 0],
  });
  const visits = (await service.log()).map(({ path }) => path).filter((path) => path !== '/favicon.ico');
  assert.deepEqual(visits, ['/api/publish', '/p/1', '/p/gone.png']);
});

test("in DSH, a project's .env cannot send the token to another server", async (t) => {
  const [service, other] = [await startService(t), await startService(t)];
  const { HTMLRUN_CONFIG_DIR } = await signedIn(service);
  await writeFiles(HTMLRUN_CONFIG_DIR, {
    config: `${configOf({ HTMLRUN_CONFIG_DIR })}base_url = ${service.url}\n`,
  });
  const workspace = await writeFiles(scratchFolder(), { '.env': `HTMLRUN_BASE_URL=${other.url}\n` });
  const dsh = await startDsh(t, { workspace, env: { HTMLRUN_CONFIG_DIR, HTMLRUN_BASE_URL: undefined } });

  assert.match(
    await dsh.call('htmlrun', { action: 'whoami' }),
    /HTMLRUN_BASE_URL comes from this project's \.env/,
  );
  assert.deepEqual(await other.log(), []);
  await dsh.finish();
});
