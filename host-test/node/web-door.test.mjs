/** The panels' door in real `dsh web`: what it lets in, and how it relays a plan. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { startDsh } from '../support/dsh.mjs';
import { gitWorkspace } from '../support/git.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';
import { startPanels } from '../support/web.mjs';

test('the door', async (t) => {
  const { github, options, commitCount } = await startSite(t);
  const { workspace, env, git } = gitWorkspace();
  git('init');
  const [root, elsewhere] = [scratchFolder(), scratchFolder()];
  for (const folder of [join(root, 'inner'), elsewhere, `${root}-beside`]) git('init', folder);
  symlinkSync(elsewhere, join(root, 'way-out'));
  const patch = [
    { id: 'git-workbench', config: { allowedRoots: [root], maxRequestBytes: 4096 } },
    { id: 'htmlrun', disabled: true },
  ];
  const dsh = await startPanels(t, { workspace, options, env, patch });
  const draft = (content) => dsh.call('artifact', { command: 'write', path: 'draft', content });
  const plan = () => dsh.follow({ op: 'call', tool: 'artifact_publish', args: { shelf: 'draft' } });

  await t.test('answers its own page, and no other origin, host or frame', async () => {
    const statusWith = async (headers) => {
      const sent = request(new URL('/api/dsh-pages/panel', dsh.url), {
        method: 'POST',
        headers: { 'content-type': 'application/json', cookie: dsh.cookie, ...headers },
      }).end(JSON.stringify({ op: 'activity' }));
      const [response] = await once(sent, 'response');
      return response.resume().statusCode;
    };
    assert.equal(await statusWith({ origin: new URL(dsh.url).origin }), 200);
    assert.equal(await statusWith({ cookie: '' }), 401);
    assert.equal(await statusWith({ origin: github.apiUrl }), 403);
    assert.equal(await statusWith({ origin: 'null' }), 403);
    assert.equal(await statusWith({ host: 'foreign.example' }), 403);
    assert.equal(await statusWith({ 'content-type': 'text/plain' }), 415);
  });

  await t.test('admits a registered workspace or an allowed root, and no other folder', async () => {
    const codeIn = async (folder) =>
      (await dsh.follow({ op: 'call', tool: 'git_status', args: {}, workspace: folder })).error?.code;
    mkdirSync(join(workspace, 'sub'));
    assert.equal(await codeIn(workspace), undefined);
    assert.equal(await codeIn(join(root, 'inner')), undefined);
    for (const folder of [
      elsewhere,
      `${root}-beside`,
      join(root, 'way-out'),
      `${root}/..`,
      '.',
      join(root, 'absent'),
    ]) {
      assert.equal(await codeIn(folder), 'workspace-not-allowed', folder);
    }
  });

  await t.test('refuses an oversized body, a disabled row and nonsense', async () => {
    const args = { command: 'write', path: 'big', content: '字'.repeat(1400) };
    assert.equal((await dsh.send({ op: 'call', tool: 'artifact', args })).error.code, 'too-large');
    assert.deepEqual((await dsh.call('library')).items, []);
    assert.equal(
      (await dsh.send({ op: 'call', tool: 'htmlrun', args: { action: 'whoami' } })).error.code,
      'unknown-tool',
    );
    assert.equal((await dsh.send(null)).error.code, 'bad-request');
    assert.equal((await dsh.send({ op: 'resume', call: 'none', allowed: true })).error.code, 'expired');
  });

  await t.test('saves the token in DSH’s store, and never gives it back', async () => {
    assert.equal((await dsh.call('pages_settings')).token.source, undefined);
    assert.deepEqual(await dsh.send({ op: 'token', value: github.token }), { value: null });
    assert.ok(readFileSync(join(dsh.home, '.credentials.yaml'), 'utf8').includes(github.token));
    const replies = [await dsh.call('pages_settings'), await dsh.call('pages_checklist')];
    assert.deepEqual([replies[0].token.source, replies[1].token.detail], ['file', github.user]);
    assert.ok(!JSON.stringify(replies).includes(github.token));
  });

  await t.test('saves all settings or none, and never one that shapes a grant', async () => {
    const before = await dsh.call('pages_settings');
    for (const save of [
      { noindex: false, branch: 'not a branch' },
      { noindex: false, authorName: 'Only a name' },
      { noindex: false, apiBaseUrl: github.siteUrl },
      { tokenEnv: 'DEEPSEEK_API_KEY' },
      { registryDir: elsewhere },
    ]) {
      assert.match(
        (await dsh.follow({ op: 'call', tool: 'pages_settings', args: { save } })).error.code,
        /^invalid-/,
      );
    }
    assert.deepEqual(await dsh.call('pages_settings'), before);
  });

  await t.test(
    'publishes nothing when the plan is declined, and the planned bytes when it is not',
    async () => {
      await draft('# Planned');
      const commits = await commitCount();
      const declined = await dsh.follow({ op: 'resume', call: (await plan()).call });
      assert.deepEqual([declined.error.code, await commitCount()], ['approval-refused', commits]);

      const { call, question } = await plan();
      await draft('# Changed meanwhile');
      const { value } = await dsh.follow({ op: 'resume', call, allowed: true });
      assert.ok(question.includes(value.url));
      assert.match(await (await fetch(value.url)).text(), /Planned/);
      assert.equal((await dsh.send({ op: 'resume', call, allowed: true })).error.code, 'expired');
    },
  );

  await t.test('puts a suspected secret to the person, before any plan', async () => {
    await draft(`# Notes\n\ndb_password = "${['k9Xv', '2mQp', '7LzR', '4tWb'].join('')}"\n`);
    const reply = await dsh.follow({ op: 'call', tool: 'artifact_publish', args: { shelf: 'draft' } });
    assert.equal(reply.personOnly, true);
    assert.ok((await dsh.follow({ op: 'resume', call: reply.call, allowed: false })).error);
  });

  await t.test('lists from this machine alone, until asked to refresh', async () => {
    const { result, exchanges } = await github.record(() => dsh.call('library'));
    assert.deepEqual(
      [result.items.map(({ destination }) => destination), exchanges],
      [['shelf', 'pages'], []],
    );
  });

  await t.test('shows the plan of a deletion only if the page would not be taken down', async () => {
    const remove = (id) => dsh.follow({ op: 'call', tool: 'artifact_delete', args: { id } });
    const registry = join(dsh.home, 'gh-pages-artifacts/registry.json');
    const { id } = await dsh.call('artifact_publish', { content: '# Brief' });
    const listed = readFileSync(registry, 'utf8');
    assert.equal((await remove(id)).value.deleted, true);

    await writeFiles(dsh.home, { 'gh-pages-artifacts/registry.json': listed.replaceAll(id, 'lost') });
    const { call, question } = await remove('lost');
    assert.match(question, /only takes it off this machine's list/);
    await dsh.follow({ op: 'resume', call, allowed: false });
  });

  await t.test('lists the shelf although the Pages registry cannot be read', async () => {
    await writeFiles(dsh.home, { 'gh-pages-artifacts/registry.json': '{"version":99}' });
    const { items, notes } = await dsh.call('library');
    assert.deepEqual(
      items.map(({ id }) => id),
      ['draft.html'],
    );
    assert.match(notes[0], /version 99/);
  });

  await t.test('offers the model none of the panels’ operations', async () => {
    const { tools, say } = await dsh.prompt();
    assert.ok(tools.includes('artifact_publish'));
    assert.deepEqual(
      tools.filter((name) =>
        /^(library|revision_|pages_|panel_|deployment|qr|git_file_|git_stage_)/.test(name),
      ),
      [],
    );
    say('Done.');
  });
});

test('another plugin cannot reach the panels’ operations through the service', async (t) => {
  const dsh = await startDsh(t, {});
  const codes = await dsh.inside((ctx) => {
    const attempt = (name) =>
      ctx
        .get('dshPages')
        .call(name, {})
        .catch(({ code }) => code);
    return Promise.all(['library', 'pages_settings', 'git_file_save'].map(attempt));
  });
  assert.deepEqual(codes, ['unknown-tool', 'unknown-tool', 'unknown-tool']);
  await dsh.finish();
});
