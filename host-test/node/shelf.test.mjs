/** The shelf in the Node host: real DSH with the tarball installed, and racing CLI processes. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../support/chromium.mjs';
import { makeCli } from '../support/cli.mjs';
import { startDsh } from '../support/dsh.mjs';
import { ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';

const example = (name) => readFileSync(join(ROOT, 'examples', 'report', name));

async function view(browser, url) {
  const page = await browser.newPage();
  await page.route(
    (address) => address.origin !== new URL(url).origin,
    (route) => route.abort(),
  );
  await page.goto(url);
  return page.evaluate(async () => {
    await Promise.all(
      [...document.images].map((image) => Object.assign(image, { loading: 'eager' }).decode()),
    );
    return { text: document.body.innerText, widths: [...document.images].map((image) => image.naturalWidth) };
  });
}

test('DSH writes a draft, revises it, promotes it twice to one link and deletes it', async (t) => {
  const { options, env } = await startSite(t);
  const files = { 'out/report.md': example('report.md'), 'out/hit-rate.png': example('hit-rate.png') };
  const workspace = await writeFiles(scratchFolder(), files);
  const root = scratchFolder();
  const patch = [{ id: 'artifact', config: { root } }];
  const dsh = await startDsh(t, { workspace, options, env, patch, approve: () => 'allowed-once' });
  assert.ok(dsh.request.tools.includes('artifact') && !dsh.request.tools.includes('artifact_revisions'));
  assert.match(dsh.request.system, /writing-artifacts skill/);
  assert.match(await dsh.call('skill', { name: 'writing-artifacts' }), /give each one a fallback/);

  const artifact = (command, rest) => dsh.call('artifact', { command, path: 'cache', ...rest });
  const promote = async () =>
    /http:\/\/\S+\//.exec(await dsh.call('artifact_publish', { shelf: 'cache' }))[0];
  assert.match(await artifact('write', { file: 'out/report.md' }), /^Wrote cache\.html\./);
  const link = await promote();
  await artifact('write', { edits: [{ old: '# Sizing the catalogue cache', new: '# A smaller cache' }] });
  assert.equal(await promote(), link);
  assert.equal(await artifact('list'), 'Artifacts (1):\n- cache.html\tA smaller cache');
  assert.equal(JSON.parse(readFileSync(join(root, '.sessions', 'cache.json'))).length, 1);

  const browser = await launchChromium();
  t.after(() => browser.close());
  const draft = await view(browser, pathToFileURL(join(root, 'cache.html')).href);
  assert.match(draft.text, /A smaller cache/);
  assert.equal(draft.widths.length, 1);
  assert.deepEqual(await view(browser, link), draft);

  assert.match(await artifact('delete'), /^Deleted cache\.html\./);
  assert.equal(dsh.questions.length, 3);
  assert.ok(!existsSync(join(root, '.versions', 'cache')));
  assert.match(await artifact('read'), /^Error: \[not-found\]/);
  await dsh.finish();
});

test('racing processes each leave their revision', async () => {
  const cli = makeCli();
  const contents = ['0', '1', '2', '3', '4', '5'];
  await Promise.all(
    contents.map((content) => cli.call('artifact', { command: 'write', path: 'a', content })),
  );
  const { revisions } = await cli.call('artifact_revisions', { action: 'list', path: 'a' });
  const pages = await Promise.all(
    [...revisions, {}].map(({ id }) => cli.call('artifact_revisions', { action: 'read', path: 'a', id })),
  );
  assert.deepEqual(pages.map(({ content }) => content).toSorted(), contents);
});
