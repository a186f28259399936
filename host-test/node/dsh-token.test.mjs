/** Real DSH, headless and web, finds the same token as the command, wherever it is kept. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeCli } from '../support/cli.mjs';
import { changePlugins, installedHome, startDsh } from '../support/dsh.mjs';
import { ROOT, scratchFolder, TARBALL, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';
import { startPanels } from '../support/web.mjs';

const [, MANUALS_FILE] = /```yaml\n(version: [^]+?)```/.exec(
  readFileSync(join(ROOT, 'docs', 'dsh.md'), 'utf8'),
);

test('the first source that has the token wins, at every door', async (t) => {
  const { github, options, config } = await startSite(t);
  const home = await changePlugins(await installedHome({ profile: 'web' }), ['add', TARBALL]);
  const workspace = scratchFolder();
  const sources = ['file', 'env', 'project-env', 'user-env'];

  for (const [rank, source] of sources.entries()) {
    await t.test(source, async (step) => {
      // Earlier sources lack the token, and later ones hold one that GitHub refuses.
      const [file, env, project, user] = sources.map(
        (_, each) => each >= rank && (each === rank ? github.token : 'a-revoked-token'),
      );
      const line = (token) => (token ? `GH_PAGES_TOKEN=${token}\n` : '');
      await writeFiles(home, {
        '.credentials.yaml': file ? MANUALS_FILE.replace('...', file) : 'version: 1\n',
        '.env': line(user),
      });
      await writeFiles(workspace, { '.env': line(project) });
      const machine = { home, workspace, env: env ? { GH_PAGES_TOKEN: env } : {} };

      const headless = await startDsh(step, { ...machine, options });
      const web = await startPanels(step, { ...machine, options });
      for (const { ready, token } of [
        await headless.inside((ctx) => ctx.get('dshPages').call('artifact_status')),
        await web.call('artifact_status'),
        await makeCli({ ...machine, config }).call('artifact_status', {}),
      ]) {
        assert.deepEqual([ready, token], [true, { configured: true, source }]);
      }
    });
  }
});

test('with no token, the model is told a step that works', async (t) => {
  const { github, options } = await startSite(t);
  const dsh = await startDsh(t, { options, approve: () => 'allowed-once' });
  const hint = await dsh.call('artifact_publish', { content: '# Note' });
  assert.match(
    hint,
    /no-token[^]*Settings, under Publishing.*GH_PAGES_TOKEN=\.\.\. to the file \.env in \$DSH_HOME/,
  );

  await writeFiles(dsh.home, { '.env': `GH_PAGES_TOKEN=${github.token}\n` });
  assert.match(await dsh.call('artifact_publish', { content: '# Note' }), /^Published/);
});

test('a token that Notepad saves while DSH runs is found, as the command finds it', async (t) => {
  const { github, options } = await startSite(t);
  const [headless, web] = [await startDsh(t, { options }), await startPanels(t, { options })];
  for (const { home } of [headless, web])
    await writeFiles(home, { '.env': `\uFEFFGH_PAGES_TOKEN=${github.token}\r\n` });

  for (const { ready, token } of [
    await headless.inside((ctx) => ctx.get('dshPages').call('artifact_status')),
    await web.call('artifact_status'),
  ]) {
    assert.deepEqual([ready, token], [true, { configured: true, source: 'user-env' }]);
  }
});
