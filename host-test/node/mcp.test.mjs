/** The MCP door, with the official SDK's client, which checks each result against its output schema. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { makeCli } from '../support/cli.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { finished } from '../support/process.mjs';
import { serve } from '../support/server.mjs';
import { startCli, textAt } from '../support/site.mjs';

const REPORT = { 'report.md': '# Report\n\nFirst words.' };
const LEAK = `Token: ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
const ACCEPT = { action: 'accept', content: {} };

for (const [era, mode] of [
  ['2025', 'legacy'],
  ['2026', { pin: '2026-07-28' }],
]) {
  /** `answer` takes each elicitation; without it the client has none. */
  async function connect(t, cli, { flags = [], answer, roots } = {}) {
    const capabilities = { ...(answer && { elicitation: { form: {} } }), ...(roots && { roots: {} }) };
    const client = new Client({ name: 'test', version: '1' }, { capabilities, versionNegotiation: { mode } });
    if (answer) client.setRequestHandler('elicitation/create', ({ params }) => answer(params));
    const listed = () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) });
    if (roots) client.setRequestHandler('roots/list', Array.isArray(roots) ? listed : roots);
    const args = cli.commandLine(['mcp', ...flags]);
    await client.connect(new StdioClientTransport({ command: process.execPath, args, ...cli.options }));
    t.after(() => client.close());
    const { tools } = await client.listTools();
    const call = (name, toolArguments, options) =>
      client.callTool({ name, arguments: toolArguments }, options);
    return { client, call, tools: new Map(tools.map((tool) => [tool.name, tool])) };
  }

  function assertFailed({ isError, content: [{ text }] }, expected) {
    assert.equal(isError, true, text);
    assert.match(text, expected);
  }

  describe(`a client of ${era}`, () => {
    test('gets the agents’ tools and the skills, and git only when asked for', async (t) => {
      const { cli } = await startCli(t);
      const { client, call, tools } = await connect(t, cli, { flags: ['--yes'] });
      const hints = (name) => tools.get(name).annotations;
      assert.deepEqual(hints('artifact_list'), {
        readOnlyHint: true,
        destructiveHint: false,
        openWorldHint: true,
      });
      assert.deepEqual(hints('artifact'), {
        readOnlyHint: false,
        destructiveHint: true,
        openWorldHint: false,
      });
      assert.ok(tools.get('artifact_publish').outputSchema.properties.url);
      for (const name of ['setup', 'publish_file', 'doctor_live', 'git_status', 'github_pr']) {
        assert.ok(!tools.has(name));
        await assert.rejects(call(name, {}), /There is no tool/);
      }
      const withGit = await connect(t, cli, { flags: ['--git'] });
      assert.deepEqual([withGit.tools.has('git_status'), withGit.tools.has('git_file_save')], [true, false]);

      const [{ uri, name }] = (await client.listResources()).resources;
      const [{ text }] = (await client.readResource({ uri })).contents;
      assert.match(text, /^# Publishing a page/);
      assert.equal((await client.listPrompts()).prompts[0].name, name);
      assert.equal((await client.getPrompt({ name })).messages[0].content.text, text);
      assert.ok(client.getInstructions().includes(uri));
    });

    test('publishes the very plan that the user approved, with progress', async (t) => {
      const { cli } = await startCli(t, REPORT);
      const questions = [];
      async function answer({ message }) {
        questions.push(message);
        await writeFiles(cli.workspace, { 'report.md': 'Changed meanwhile.' });
        return ACCEPT;
      }
      const { call } = await connect(t, cli, { answer });
      const steps = [];
      const onprogress = ({ message }) => steps.push(message);
      const { structuredContent, content } = await call(
        'artifact_publish',
        { path: 'report.md' },
        { onprogress },
      );
      const { url, id } = structuredContent;
      assert.deepEqual(
        [questions.length, questions[0].includes(url), content[0].text.includes(url)],
        [1, true, true],
      );
      assert.match(await textAt(url), /First words/);
      assert.match(steps.join(), /Committing to/);

      assert.equal((await call('artifact_list', {})).structuredContent.artifacts[0].id, id);
      assert.equal((await call('artifact_delete', { id })).structuredContent.deleted, true);
      assertFailed(await call('artifact_read', { idd: id }), /invalid-argument/);
    });

    test('changes nothing without approval, and --yes is named as the fix', async (t) => {
      const { cli, site } = await startCli(t, REPORT);
      const commits = await site.commitCount();
      const publish = async (options) =>
        (await connect(t, cli, options)).call('artifact_publish', { path: 'report.md' });
      for (const action of ['decline', 'cancel'])
        assertFailed(await publish({ answer: () => ({ action }) }), /approval-refused/);
      assertFailed(await publish({}), /approval-unavailable[^]*--yes/);
      assert.equal(await site.commitCount(), commits);
      assert.equal((await publish({ flags: ['--yes'] })).structuredContent.created, true);
    });

    test('needs a person, and not --yes, to allow a possible secret', async (t) => {
      const { cli } = await startCli(t);
      const publish = async (answer) =>
        (await connect(t, cli, { flags: ['--yes'], answer })).call('artifact_publish', { content: LEAK });
      assertFailed(await publish(undefined), /secret-found/);
      assertFailed(await publish(() => ACCEPT), /secret-found/);
      assert.equal(
        (await publish(() => ({ action: 'accept', content: { allow: true } }))).structuredContent.created,
        true,
      );
    });

    test('works in its roots, unless --root is given, and never in the root of the disk', async (t) => {
      const { cli, site, env } = await startCli(t, REPORT);
      const roots = [
        await writeFiles(join(scratchFolder(), '一 个'), { 'a.md': '# A' }),
        await writeFiles(scratchFolder(), { 'b.md': '# B' }),
      ];
      const tryOn = ({ call }, path) => call('artifact_publish', { path, dryRun: true });
      const rooted = await connect(t, cli, { roots });
      assert.equal((await tryOn(rooted, 'a.md')).structuredContent.title, 'A');
      assert.equal((await tryOn(rooted, join(roots[1], 'b.md'))).structuredContent.title, 'B');
      assertFailed(await tryOn(rooted, join(cli.workspace, 'report.md')), /outside-workspace/);
      const assets = [{ path: join(roots[1], 'b.md') }];
      const inline = await rooted.call('artifact_publish', { content: 'C', path: '', assets, dryRun: true });
      assert.ok(inline.structuredContent.files.includes('b.md'));
      const pinned = await connect(t, cli, { roots, flags: ['--root', '.'] });
      assertFailed(await tryOn(pinned, join(roots[0], 'a.md')), /outside-workspace/);
      const desktop = await connect(t, makeCli({ workspace: '/', config: site.config, env }));
      assertFailed(await tryOn(desktop, join(roots[0], 'a.md')), /no-workspace/);
    });

    test('works in the current folder if its roots are of no use', async (t) => {
      const { cli } = await startCli(t, REPORT);
      const remote = () => ({ roots: [{ uri: 'file://far/a%2Fb' }] });
      const failing = [() => Promise.reject(new Error('No folder')), () => ({ roots: [{ uri: '/bare' }] })];
      // From 2026, a client's own failure never reaches the server.
      for (const roots of [remote, ...(era === '2025' ? failing : [])]) {
        const { call } = await connect(t, cli, { roots });
        const { structuredContent } = await call('artifact_publish', { path: 'report.md', dryRun: true });
        assert.equal(structuredContent.title, 'Report');
      }
    });

    test('keeps a file private that was, through a linked root too, and tells the user otherwise', async (t) => {
      const { cli, site } = await startCli(t, REPORT);
      await cli.publish('report.md', '--private');
      await cli.run(['htmlrun', 'login', '--yes'], await site.github.htmlRun.addToken());
      const roots = [join(scratchFolder(), 'shortcut')];
      symlinkSync(cli.workspace, roots[0]);
      const questions = [];
      const answer = ({ message }) => (questions.push(message), ACCEPT);
      const { call } = await connect(t, cli, { roots, answer });
      await call('artifact_publish', { path: 'report.md', private: false });
      await call('artifact_publish', { path: 'report.md', private: false, slug: 'open' });
      await call('htmlrun', { action: 'publish', file: 'report.md' });
      assert.match(questions[0], /^Publish private link/);
      assert.match(questions[1], /^Publish public page[^]*privately before/);
      assert.match(questions[2], /privately before/);
    });

    test('cancels a call, which drops its request', async (t) => {
      const { origin, server } = await serve(t, () => {});
      const config = { 'gh-pages-artifacts': { owner: 'someone', apiBaseUrl: origin } };
      const { call } = await connect(t, makeCli({ config, env: { GH_PAGES_TOKEN: 'a-test-value' } }));
      const cancellation = new AbortController();
      const rejected = assert.rejects(call('artifact_list', {}, { signal: cancellation.signal }));
      const [, response] = await once(server, 'request');
      cancellation.abort();
      await Promise.all([rejected, once(response, 'close')]);
      assert.equal((await call('artifact', { command: 'list' })).structuredContent.total, 0);
    });

    test('gets nothing published by a yes that comes after cancelling', async (t) => {
      const { cli, site } = await startCli(t, REPORT);
      const commits = await site.commitCount();
      const cancellation = new AbortController();
      const answer = () => (cancellation.abort(), ACCEPT);
      const { call } = await connect(t, cli, { answer });
      await assert.rejects(call('artifact_publish', { path: 'report.md' }, { signal: cancellation.signal }));
      assert.equal((await call('artifact_list', {})).structuredContent.total, 0);
      assert.equal(await site.commitCount(), commits);
    });
  });
}

test('the server ends when its input does, having printed nothing', async () => {
  const child = makeCli().start(['mcp']);
  child.stdin.end();
  assert.deepEqual(await finished(child), { status: 0, stdout: '', stderr: '' });
});

test('approval that is turned off on DSH’s settings page stays on for MCP and the terminal', async (t) => {
  const { cli } = await startCli(t, REPORT);
  await cli.ok('call', 'pages_settings', '{"save": {"approval": "off"}}', '--yes');
  await cli.fails(3, 'publish', 'report.md');
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: cli.commandLine(['mcp']), ...cli.options }),
  );
  t.after(() => client.close());
  const { content } = await client.callTool({ name: 'artifact_publish', arguments: { path: 'report.md' } });
  assert.match(content[0].text, /approval-unavailable/);
});
