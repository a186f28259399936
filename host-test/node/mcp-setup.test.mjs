/** Each set-up in docs/mcp.md, with a client that behaves as that agent is known to. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse as parseYaml } from 'yaml';
import { makeCli } from '../support/cli.mjs';
import { ALLOW, connect, startClient } from '../support/mcp.mjs';
import { noHtmlRun, ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { startCli, startSite, textAt } from '../support/site.mjs';

const MANUAL = readFileSync(join(ROOT, 'docs', 'mcp.md'), 'utf8');
const answer = () => ALLOW;
const under = (key) => (printed) => JSON.parse(printed)[key]['dsh-pages'];

function fromClaudeCommand(printed) {
  const script = `claude() { printf '%s\\n' "$@"; }; ${printed}`;
  const words = execFileSync('sh', ['-c', script], { encoding: 'utf8' }).trimEnd().split('\n');
  const [command, ...args] = words.slice(words.indexOf('--') + 1);
  return { command, args, env: Object.fromEntries([words[words.indexOf('--env') + 1].split('=')]) };
}

function fromCodexTable(printed) {
  const values = Object.fromEntries(
    printed.matchAll(/^(\S+) = (.+)$/gm).map(([, key, value]) => [key, JSON.parse(value)]),
  );
  assert.equal(values.default_tools_approval_mode, 'approve');
  return { command: values.command, args: values.args, env: { DSH_HOME: values['env.DSH_HOME'] } };
}

/** How each agent reads its settings, where it starts the server, and what it tells it. */
const agents = ({ home, project }) => ({
  'claude-code': { read: fromClaudeCommand, cwd: project, mode: 'auto', answer, roots: [project] },
  codex: { read: fromCodexTable, cwd: project, mode: 'auto', answer },
  vscode: { read: under('servers'), cwd: home, answer, roots: [project] },
  cursor: { read: under('mcpServers'), cwd: home, answer, roots: () => ({ roots: [{ uri: project }] }) },
  gemini: { read: under('mcpServers'), cwd: project, roots: [project] },
  'claude-desktop': { read: under('mcpServers'), cwd: '/' },
});

for (const name of Object.keys(agents({}))) {
  test(`${name} publishes a file with the entry that the manual has printed`, async (t) => {
    const site = await startSite(t);
    const home = scratchFolder();
    const project = await writeFiles(join(home, `it's "work" $1`), {
      'report.md': '# Report\n\nFirst words.',
    });
    const dshHome = await writeFiles(join(home, 'my dsh'), {
      '.env': `GH_PAGES_TOKEN=${site.github.token}\n`,
    });
    const cli = makeCli({ workspace: project, home: dshHome, config: site.config });
    const [, words] = new RegExp(`\`dsh-pages (mcp --entry ${name}\\b.*?)\``).exec(MANUAL);
    const printed = await cli.ok(...words.replace('FOLDER', '.').split(' '));
    assert.ok(!printed.includes(site.github.token));

    const { read, cwd, ...behaviour } = agents({ home, project })[name];
    const { command, args, env } = read(printed);
    assert.equal(args.includes('--yes'), behaviour.answer === undefined);
    // No Node is on the PATH, and nothing of the user's shell is in the environment.
    const bare = { PATH: scratchFolder(), HOME: home, ...noHtmlRun(), ...env };
    const { call } = await startClient(t, { command, args, cwd, env: bare }, behaviour);
    const { url, text, error } = (await call('artifact_publish', { path: 'report.md' })).structuredContent;
    assert.equal(error, undefined);
    assert.ok(text.includes(url));
    assert.match(await textAt(url), /First words/);
  });
}

test('the manual’s row for DSH publishes a file', async (t) => {
  const { cli } = await startCli(t, { 'report.md': '# Report\n\nFirst words.' });
  const { command, args } = parseYaml(/```yaml(.*?)```/s.exec(MANUAL)[1])[0].insert[0].config;
  const { call } = await connect(t, cli, { flags: args.slice(1) });
  assert.deepEqual([command, args[0]], ['dsh-pages', 'mcp']);
  const { url } = (await call('artifact_publish', { path: 'report.md' })).structuredContent;
  assert.match(await textAt(url), /First words/);
});

test('an entry keeps the options given, and is refused if the server would not start with them', async () => {
  const cli = makeCli();
  const { args } = JSON.parse(
    await cli.ok('mcp', '--entry', 'codex', '--git', '-y', '--root', '.', '--json'),
  );
  assert.deepEqual(
    [args.slice(1, 4), args.slice(-2)],
    [
      ['mcp', '--root', cli.workspace],
      ['--git', '--yes'],
    ],
  );
  const unattended = await cli.ok('mcp', '--entry', 'codex', '-y');
  assert.match(unattended, /nobody approves[^]*^required = true$/m);
  assert.doesNotMatch(unattended, /asks for itself/);
  assert.match(await cli.fails(2, 'mcp', '--entry', 'emacs'), /one of claude-code, codex/);
  assert.match(await cli.fails(6, 'mcp', '--entry', 'cursor', '--root', 'gone'), /does not exist/);
  assert.match(await cli.fails(2, 'mcp', '--entry', 'cursor', '--root', process.execPath), /a folder/);
  const { stderr } = await cli.run(['mcp', '--entry', 'claude-desktop']);
  assert.match(stderr, /has --yes[^]*add --root/);
});

/** Makes this Node pass for `version`, and lack some of what old ones lack. */
async function onNode(version) {
  const folder = await writeFiles(scratchFolder(), {
    'old.cjs': `Object.defineProperty(process.versions, 'node', { value: '${version}' });
      delete Promise.withResolvers;
      delete String.prototype.replaceAll;`,
  });
  return makeCli({ env: { NODE_OPTIONS: `--require ${join(folder, 'old.cjs')}` } });
}

test('every command names too old a Node as the cause, in its own manner', async () => {
  const { engines } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const cause = new RegExp(
    `Node 22\\.9\\.0, at .* is too old: dsh-pages needs ${engines.node.slice(2)} or later`,
  );
  const cli = await onNode('22.9.0');
  assert.match(await cli.fails(1, 'preview', 'mcp'), cause);
  assert.match(await cli.fails(8, 'doctor'), cause);
  assert.match(await cli.fails(1, 'mcp'), cause);
  assert.equal((await cli.call('artifact_list', {})).error.code, 'old-node');
  assert.equal(JSON.parse((await cli.run(['list', '--json'])).stdout).error.code, 'old-node');
  await (await onNode('100.0.0-pre')).ok('--version');
});

test('a server that cannot start has the model tell the user why', async (t) => {
  for (const [cli, flags, cause] of [
    [await onNode('20.19.0'), [], /Node 20\.19\.0.* too old[^]*--entry/],
    [makeCli(), ['--root', 'gone'], /"gone" cannot be used/],
    [makeCli({ config: '{' }), [], /invalid-config/],
  ]) {
    const { client, call, tools } = await connect(t, cli, { flags, mode: 'auto' });
    const { isError, content } = await call('artifact_publish', { path: 'report.md' });
    assert.equal(isError, true);
    for (const text of [client.getInstructions(), tools.get('artifact_publish').description, content[0].text])
      assert.match(text, cause);
  }
});
