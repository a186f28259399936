/** Real DSH with other plugins installed: the replaced ones, and another that is named dsh-pages. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeCli } from '../support/cli.mjs';
import { changePlugins, installedHome, startDsh } from '../support/dsh.mjs';
import { DSH, OLDEST_DSH } from '../support/dsh-versions.mjs';
import { scratchFolder, TARBALL, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';
import { button, openPanel, startBrowser, startPanels } from '../support/web.mjs';

const REPLACED = 'dsh-gh-pages-artifacts';

/** A package that brings one row, as `dsh plugin add` takes it. */
async function pluginPackage(name, row, source) {
  const folder = await writeFiles(scratchFolder(), {
    'package.json': JSON.stringify({
      name,
      version: '0.1.1',
      type: 'module',
      dsh: { bundle: { patch: 'patch.yml' } },
    }),
    'patch.yml': JSON.stringify([{ insert: [{ id: row, name }] }]),
    'index.js': source,
  });
  return `file:${folder}`;
}

const replacedPlugin = () =>
  pluginPackage(
    REPLACED,
    'gh-pages-artifacts',
    'export function apply() { console.error("the replaced plugin ran"); }',
  );

async function doctorsWord(home) {
  const { stdout } = await makeCli({ home }).run(['doctor', '--json']);
  return JSON.parse(stdout).checks.find(({ name }) => name === 'dsh');
}

test('a replaced plugin that was there first steps aside, and ours runs with the user’s options', async (t) => {
  const home = await changePlugins(scratchFolder(), ['add', await replacedPlugin()]);
  await changePlugins(home, ['add', TARBALL]);
  const dsh = await startDsh(t, { home, options: { approval: 'sometimes' } });
  assert.match(await dsh.call('artifact_list', {}), /^Error: \[invalid-config\].*approval/);
  assert.equal((await dsh.finish()).stderr, '');
  assert.equal((await doctorsWord(home)).passed, true);
});

test('one that is added later takes our row, and doctor’s step gives it back', async (t) => {
  const home = await changePlugins(scratchFolder(), ['add', TARBALL]);
  await changePlugins(home, ['add', await replacedPlugin()]);
  async function hasOurTools() {
    const dsh = await startDsh(t, { home });
    await dsh.finish();
    return dsh.request.tools.includes('artifact_publish');
  }
  assert.equal(await hasOurTools(), false);

  const { passed, detail } = await doctorsWord(home);
  assert.equal(passed, false);
  const [, profile, step] = /`dsh plugin --profile "(.+)" (.+)`/.exec(detail) ?? assert.fail(detail);
  await changePlugins(home, step.split(' '), { profile });
  assert.deepEqual([await hasOurTools(), (await doctorsWord(home)).passed], [true, true]);
});

for (const host of [DSH, OLDEST_DSH]) {
  test(`in DSH ${host.version}, the panels work beside the files and routes of another dsh-pages`, async (t) => {
    const theirs = {
      'dsh-pages/pages/a/meta.json': '{"title":"Theirs"}',
      'dsh-pages/trash/b/v1.html': 'Old',
    };
    const home = await writeFiles(await installedHome({ profile: 'web', host }), theirs);
    await writeFiles(home, {
      'other.mjs': `export const inject = ['webServer'];
        export function apply(ctx) {
          ctx.webServer.register({ kind: 'prefix', path: '/dsh-pages', handler: (_, response) => response.end('theirs') });
        }`,
    });
    const { options, env } = await startSite(t);
    const patch = [{ insert: [{ id: 'other', name: join(home, 'other.mjs') }] }];
    const dsh = await startPanels(t, { host, home, options, env, patch });
    await writeFiles(home, { 'artifacts/launch.html': '<title>Launch</title><h1>Launch</h1>' });

    const page = await (await startBrowser(t, dsh))(t);
    const library = await openPanel(page, 'Artifacts');
    await library.getByText('1 artifact').waitFor();
    const answered = page.waitForResponse((response) => response.url().endsWith('/panel') && response.ok());
    await button(library, 'Publish').click();
    await button(page, /^Public page/).click();
    await button(page.getByRole('dialog', { name: 'Publish this?' }), 'Publish').click();
    await page.getByRole('dialog', { name: 'Published' }).getByText('Live').waitFor();

    assert.equal(await (await fetch(new URL('/dsh-pages/page', dsh.url))).text(), 'theirs');
    const door = (await answered).url();
    const foreign = await fetch(door, { method: 'POST', headers: { origin: 'null', cookie: dsh.cookie } });
    assert.equal(foreign.status, 403);
    for (const [path, text] of Object.entries(theirs))
      assert.equal(readFileSync(join(home, path), 'utf8'), text);
  });
}
