/** The main job in real `dsh web` and Chromium, and how DSH lists the plugin. */
import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { signedOut } from '../support/htmlrun.mjs';
import { ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite, textAt } from '../support/site.mjs';
import {
  assertAccessible,
  button,
  openPanel,
  startBrowser,
  startPanels,
  startTurn,
} from '../support/web.mjs';

test('publishing in DSH Web', async (suite) => {
  const { github, options, env, commitCount } = await startSite(suite);
  const workspace = scratchFolder();
  cpSync(join(ROOT, 'examples', 'report'), workspace, { recursive: true });
  const dsh = await startPanels(suite, { workspace, options, env: { ...env, ...signedOut(github.htmlRun) } });
  const open = await startBrowser(suite, dsh);

  async function answered(page, answer, call) {
    await button(page, answer).click();
    return call;
  }

  await suite.test('a page is published, updated and deleted through the approval box', async (t) => {
    const page = await open(t);
    const results = page.locator('[data-turn-tail]');
    const url = `${github.siteUrl}cache/`;
    const publish = { path: 'report.md', slug: 'cache' };

    let turn = await startTurn(dsh, page);
    const commits = await commitCount();
    assert.match(await answered(page, 'Reject', turn.call('artifact_publish', publish)), /approval-refused/);
    assert.equal(await commitCount(), commits);
    await github.configure({ builds: 'hold' });
    const publishing = turn.call('artifact_publish', publish);
    await page.getByText(url).waitFor();
    await answered(page, 'Allow once', publishing);
    await turn.call('artifact', { command: 'write', path: 'summary', content: '# Summary\n\nFirst' });
    turn.end();

    await results.getByText('Building', { exact: true }).waitFor();
    assert.equal(await page.locator('[data-tool=artifact_publish]:visible').count(), 0);
    assert.equal(await results.getByRole('link').getAttribute('href'), url);
    await github.control('finishBuilds', { repo: github.repository });
    await github.configure({ builds: 'instant' });
    await results.getByText('Live', { exact: true }).waitFor();
    assert.deepEqual(
      Buffer.from(await (await fetch(`${url}hit-rate.png`)).arrayBuffer()),
      readFileSync(join(workspace, 'hit-rate.png')),
    );
    await assertAccessible(page);

    await page.reload();
    await results.getByRole('link').waitFor();
    await button(results, 'Open').click();
    await page.frameLocator('iframe[title="Preview"]').frameLocator('iframe').getByText('First').waitFor();
    await page.keyboard.press('Escape');

    // One card for a page that a turn changes twice, and none for what it only tries or removes again.
    turn = await startTurn(dsh, page);
    for (const title of ['Second', 'Third']) {
      await writeFiles(workspace, { 'report.md': `# ${title}\n\n![](hit-rate.png)` });
      await answered(
        page,
        'Allow once',
        turn.call('artifact_publish', { id: 'cache', path: 'report.md', title }),
      );
    }
    await turn.call('artifact_publish', { content: '# Tried', dryRun: true });
    await answered(page, 'Allow once', turn.call('artifact_publish', { content: '# Brief', slug: 'brief' }));
    await answered(page, 'Allow once', turn.call('artifact_delete', { id: `${github.siteUrl}brief/` }));
    await turn.call('artifact', { command: 'write', path: 'scrap', content: '# Scrap' });
    await answered(page, 'Allow once', turn.call('artifact', { command: 'delete', path: 'scrap' }));
    turn.end();
    await results.getByText('Third').waitFor();
    assert.equal(await results.locator('.dp-card').count(), 1);
    assert.match(await textAt(url), /Third/);

    turn = await startTurn(dsh, page);
    await answered(page, 'Allow once', turn.call('artifact_delete', { id: 'cache' }));
    turn.end();
    for (const gone of [url, `${url}hit-rate.png`]) assert.equal((await fetch(gone)).status, 404);
  });

  await suite.test('html.run’s activation link stays under the turn until it has been used', async (t) => {
    const page = await open(t);
    const results = page.locator('[data-turn-tail]');
    const code = results.getByRole('img', { name: 'QR code' });
    let turn = await startTurn(dsh, page);
    await turn.call('htmlrun', { action: 'check' });
    await turn.call('htmlrun', { action: 'whoami' });
    turn.end();
    await code.waitFor();
    const activation = await results.getByRole('link').getAttribute('href');

    turn = await startTurn(dsh, page);
    assert.ok((await turn.call('htmlrun', { action: 'check' })).includes(activation));
    await fetch(activation, { method: 'POST' });
    await turn.call('htmlrun', { action: 'check' });
    await answered(page, 'Allow once', turn.call('htmlrun', { action: 'publish', file: 'report.md' }));
    turn.end();
    await results.getByText('Live', { exact: true }).waitFor();
    assert.equal(await results.getByRole('link').count(), 1);

    // On a phone, the state and the buttons leave room for the link.
    await page.setViewportSize({ width: 375, height: 800 });
    await page.waitForFunction(
      (link) => link.clientWidth > 0 && link.clientWidth < 250 && link.scrollWidth <= link.clientWidth,
      await results.getByRole('link').elementHandle(),
    );
  });

  for (const [locale, plugins, name, row] of [
    ['en-US', 'Plugins', 'Pages', 'Keep drafts and their history'],
    ['zh-CN', '插件', '页面发布', '在本机保存草稿'],
  ]) {
    await suite.test(`the Plugins page has our icon and names in ${locale}`, async (t) => {
      const page = await open(t, { locale });
      await button(page, plugins).click();
      const icon = readFileSync(join(ROOT, 'dist', 'listing', 'icon.svg'), 'base64');
      await page.locator(`img[src="data:image/svg+xml;base64,${icon}"]`).first().waitFor();
      await page.getByText(name, { exact: true }).click();
      await page.getByText(row).waitFor();
    });
  }

  await suite.test('the library has one entry, and follows a row that is switched off', async (t) => {
    const page = await open(t);
    const library = await openPanel(page, 'Artifacts');
    await button(library, 'Summary').waitFor();
    await writeFiles(dsh.home, {
      'profiles/web/cordis.patch.yml': JSON.stringify([
        { id: 'gh-pages-artifacts', config: options },
        { id: 'artifact', disabled: true },
      ]),
    });
    await button(library, 'Summary').waitFor({ state: 'detached' });
  });
});
