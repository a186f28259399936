/** What the MCP door offers, and what its results hold. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import { makeCli } from '../support/cli.mjs';
import { assertFailed, connect as connectOnce, inEachEra } from '../support/mcp.mjs';
import { ROOT, writeFiles } from '../support/paths.mjs';
import { finished } from '../support/process.mjs';
import { serve } from '../support/server.mjs';
import { startCli } from '../support/site.mjs';

const CATALOG = JSON.parse(readFileSync(join(ROOT, 'dist/components/catalog.json'), 'utf8'));
const LONG = 'A line of many, with $& in it.\n'.repeat(100);

inEachEra((connect) => {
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
      destructiveHint: false,
      openWorldHint: false,
    });
    assert.deepEqual(hints('artifact_delete'), {
      readOnlyHint: false,
      destructiveHint: true,
      openWorldHint: true,
    });
    assert.ok(tools.get('artifact_publish').outputSchema.properties.url);
    for (const name of [
      'setup',
      'publish_file',
      'doctor_live',
      'git_status',
      'github_pr',
      'github_pr_readonly',
    ]) {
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

  test('finds the text in the structured result, with a long field only once', async (t) => {
    const { cli } = await startCli(t, { 'long.md': 'Short.\n' });
    for (const args of [['init'], ['add', '.']])
      execFileSync('git', args, { ...cli.options, stdio: 'ignore' });
    await writeFiles(cli.workspace, { 'long.md': LONG });
    const { call } = await connect(t, cli, { flags: ['--yes', '--git'] });

    const { content, structuredContent } = await call('artifact_publish', { content: 'A', private: true });
    assert.equal(structuredContent.text, content[0].text);
    assert.match(structuredContent.text, /share the whole link/);

    const { id } = structuredContent;
    await call('artifact_publish', { id, path: 'long.md' });
    await call('artifact', { command: 'write', path: 'long', file: 'long.md' });
    for (const [tool, args, field] of [
      ['artifact_read', { id }, 'content'],
      ['artifact', { command: 'read', path: 'long' }, 'content'],
      ['artifact_history', { id, action: 'diff' }, 'diff.patch'],
      ['git_diff', {}, 'patch'],
    ]) {
      const result = await call(tool, args);
      const copies = (part) => JSON.stringify(part).split('A line of many').length - 1;
      assert.deepEqual([copies(result.content), copies(result.structuredContent)], [100, 100], tool);
      assert.ok(result.structuredContent.text.includes(`[see the field ${field}]`), tool);
    }
    const cut = await call('artifact', { command: 'read', path: 'long', limit: 1000 });
    assert.match(cut.structuredContent.text, /More from offset 1000/);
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
});

test('each output schema admits a whole result or a failure, and hides no field of the tool’s', async (t) => {
  const { cli } = await startCli(t);
  const { call, tools } = await connectOnce(t, cli, { flags: ['--git'] });
  for (const [name, { outputSchema }] of tools) {
    const own = CATALOG.tools.find((tool) => [tool.name, tool.reader?.name].includes(name));
    const { properties } = JSON.parse(own.outputSchema);
    assert.deepEqual([properties.text, properties.error], [undefined, undefined], name);
    const failed = await call(name, { noSuchArgument: 1 });
    assertFailed(failed, /invalid-argument/);
    const fits = new Ajv().compile(outputSchema);
    assert.deepEqual(
      [failed.structuredContent, {}, { text: '' }].map((each) => fits(each)),
      [true, false, false],
      name,
    );
  }
});

test('a tool that both reads and changes has a reader, which offers every read and makes no change', async (t) => {
  const { cli } = await startCli(t);
  const { call, tools } = await connectOnce(t, cli, { flags: ['--git', '--yes'] });
  const mixed = [...tools.values()].filter(({ annotations: is }) => !is.readOnlyHint && !is.destructiveHint);
  assert.deepEqual(
    mixed.map(({ name }) => name),
    ['artifact_repository', 'artifact_history', 'artifact', 'htmlrun', 'git_branch', 'github_pr'],
  );
  for (const { name, inputSchema } of mixed) {
    const reader = tools.get(`${name}_readonly`);
    assert.deepEqual([reader.annotations.readOnlyHint, reader.annotations.destructiveHint], [true, false]);
    const { properties, required } = reader.inputSchema;
    assert.ok(required.every((argument) => argument in properties));
    const selector = 'command' in properties ? 'command' : 'action';
    const accepted = [];
    for (const choice of inputSchema.properties[selector].enum) {
      const args = { ...Object.fromEntries(required.map((argument) => [argument, 'a'])), [selector]: choice };
      const { error } = (await call(reader.name, args)).structuredContent;
      if (error?.hint !== `Use ${name} for a change.`) accepted.push(choice);
    }
    assert.deepEqual(accepted, properties[selector].enum);
  }

  const { id } = (await call('artifact_publish', { content: 'A' })).structuredContent;
  const listed = await call('artifact_history_readonly', { id, action: 'list' });
  assert.equal(listed.structuredContent.revisions.length, 1);
  assert.deepEqual(listed, await call('artifact_history', { id, action: 'list' }));
});

test('the server ends when its input does, having printed nothing', async () => {
  const child = makeCli().start(['mcp']);
  child.stdin.end();
  assert.deepEqual(await finished(child), { status: 0, stdout: '', stderr: '' });
});
