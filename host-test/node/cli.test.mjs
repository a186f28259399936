import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { makeCli } from '../support/cli.mjs';
import { ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { finished } from '../support/process.mjs';
import { serve } from '../support/server.mjs';
import { startSite, textAt } from '../support/site.mjs';

const NOTE = { title: 'A note', description: 'For a test', content: '# A note\n\nHello.' };
const PUBLISH_NOTE = ['call', 'artifact_publish', JSON.stringify(NOTE)];

function assertFailed({ status, stdout }, code) {
  const { error, ...rest } = JSON.parse(stdout);
  assert.deepEqual(
    [status, error.code, Object.keys(error), rest],
    [1, code, ['code', 'message', 'hint'], {}],
  );
  return error;
}

test('call publishes from the current folder, prints the result, and keeps its state under DSH_HOME', async (t) => {
  const { config, env } = await startSite(t);
  const cli = makeCli({
    config,
    env,
    workspace: await writeFiles(scratchFolder(), { 'page.md': 'From a file.' }),
  });
  const page = { path: 'page.md', title: 'Page', description: 'For a test' };
  const { status, stdout, stderr } = await cli.run([
    'call',
    'artifact_publish',
    JSON.stringify(page),
    '--yes',
  ]);

  assert.deepEqual([status, stderr], [0, '']);
  assert.match(await textAt(JSON.parse(stdout).url), /From a file/);
  assert.ok(existsSync(join(cli.home, 'gh-pages-artifacts', 'registry.json')));
});

test('without --yes or a terminal it refuses, whatever is piped in', async (t) => {
  const site = await startSite(t);
  const before = await site.commitCount();
  assertFailed(await makeCli(site).run(PUBLISH_NOTE, 'y\n'), 'approval-unavailable');
  assert.equal(await site.commitCount(), before);
});

for (const [typed, expected] of [
  ['Y\n', /"created": true/],
  ['\n', /approval-refused/],
  ['\x04', /approval-refused/],
  ['\x03', /"cancelled"/],
]) {
  test(
    `on a terminal it asks, and ${JSON.stringify(typed)} gives ${expected}`,
    { skip: process.platform !== 'linux' && 'needs script from util-linux' },
    async (t) => {
      const cli = makeCli(await startSite(t));
      const command = [process.execPath, ...cli.commandLine(PUBLISH_NOTE)]
        .map((word) => `'${word}'`)
        .join(' ');
      const child = spawn('script', ['--quiet', '--command', `exec ${command}`, '/dev/null'], cli.options);
      let screen = '';
      child.stdout.on('data', (chunk) => (screen += chunk).endsWith('[y/N] ') && child.stdin.write(typed));
      await once(child, 'close');
      assert.match(screen, expected);
    },
  );
}

test('a configuration file and piped arguments may have a BOM and CRLF', async (t) => {
  const { config, env } = await startSite(t);
  const asWindowsSaves = (value) =>
    `\uFEFF${JSON.stringify(value, undefined, 2).replaceAll('\n', '\r\n')}\r\n`;
  const { stdout } = await makeCli({ config: asWindowsSaves(config), env }).run(
    ['call', 'artifact_publish', '-', '-y'],
    asWindowsSaves(NOTE),
  );
  assert.match(await textAt(JSON.parse(stdout).url), /Hello/);
});

test('mistakes are errors with a code, a cause and a hint', async (t) => {
  const cli = makeCli(await startSite(t));
  assertFailed(await cli.run(['call', 'artifact_list']), 'usage');
  assertFailed(await cli.run(['call', 'artifact_list', '{}', '--colour']), 'usage');
  assertFailed(await cli.run(['call', 'artifact_lost', '{}']), 'unknown-tool');
  assertFailed(await cli.run(['call', 'artifact_list', '{query']), 'invalid-argument');
  assert.match(
    assertFailed(await cli.run(['call', 'artifact_list', '{}', '--config', 'no.json']), 'invalid-config')
      .message,
    /no\.json/,
  );
  assertFailed(await makeCli({ config: [] }).run(['call', 'artifact_list', '{}']), 'invalid-config');
  const { message } = assertFailed(
    await makeCli({ config: 'KEY=hidden' }).run(['call', 'artifact_list', '{}']),
    'invalid-config',
  );
  assert.doesNotMatch(message, /hidden/);

  const unknown = await cli.run(['publsh']);
  assert.deepEqual([unknown.status, unknown.stdout], [2, '']);
  assert.match(unknown.stderr, /no command "publsh"/);
});

test('--help explains the program and each command', async () => {
  for (const [args, expected] of [
    [['--help'], /publish .*\n +preview /],
    [['help', 'publish'], /Usage: dsh-pages publish FILE/],
    [['call', '-h'], /Usage: dsh-pages call TOOL JSON/],
    [['setup', '--help'], /--private[^]*--yes/],
  ]) {
    const { status, stdout } = await makeCli().run(args);
    assert.equal(status, 0);
    assert.match(stdout, expected);
  }
});

test('Ctrl-C cancels a call that is waiting for a server', async (t) => {
  const { origin, server } = await serve(t, () => {});
  const cli = makeCli({
    config: { 'gh-pages-artifacts': { owner: 'someone', apiBaseUrl: origin } },
    env: { GH_PAGES_TOKEN: 'a-test-value' },
  });
  const child = cli.start(['call', 'artifact_list', '{}']);
  await once(server, 'request');
  child.kill('SIGINT');
  const { status, stdout } = await finished(child);
  assert.deepEqual([status, JSON.parse(stdout).error.code], [1, 'cancelled']);
});

test('setup passes its flags on, and new pages go to the site that it makes', async (t) => {
  const { github, options, env } = await startSite(t, { empty: true });
  const flags = [
    '--repo',
    'my-pages',
    '--branch',
    'site',
    '--docs',
    '--author',
    'A Tester <tester@example.com>',
  ];
  const cli = makeCli({ config: { 'gh-pages-artifacts': { apiBaseUrl: options.apiBaseUrl } }, env });
  const { status, stdout, stderr } = await cli.run(['setup', ...flags, '--yes']);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /my-pages[^]*tester@example\.com/);
  assert.notEqual(await github.repo(`${github.user}/my-pages`).read('site', 'docs/.nojekyll'), null);

  const { url, repository } = await cli.call('artifact_publish', NOTE, '--yes');
  assert.equal(repository, `${github.user}/my-pages`);
  assert.match(await textAt(url), /Hello/);
});

test('the demo prints a link that serves the example until Ctrl-C', async (t) => {
  const child = spawn(process.execPath, [join(ROOT, 'host-test', 'demo.mjs')], {
    cwd: scratchFolder(),
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  t.after(() => child.kill());
  const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  assert.match(await textAt(url), /Sizing the catalogue cache/);
  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});
