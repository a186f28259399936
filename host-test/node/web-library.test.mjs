/** The library, viewer, history, conversation tab and tool cards, in real `dsh web` and Chromium. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { signedIn } from '../support/htmlrun.mjs';
import { writeFiles } from '../support/paths.mjs';
import { serve } from '../support/server.mjs';
import { startSite } from '../support/site.mjs';
import {
  assertAccessible,
  button,
  openPanel,
  panel,
  press,
  startBrowser,
  startPanels,
  startTurn,
  tabTo,
} from '../support/web.mjs';

const MARKUP = '<img src=x onerror=alert(1)> 报告';
const REGISTRY = 'gh-pages-artifacts/registry.json';
const longPage = (word) =>
  `# Plan\n\n${Array.from({ length: 80 }, (_, n) => `Step ${n}${n === 40 ? ` is ${word}` : ''}.`).join('\n\n')}\n`;

const row = (library, title) => library.getByRole('listitem').filter({ hasText: title });
const inFrame = (scope, title = 'Preview') =>
  scope.frameLocator(`iframe[title="${title}"]`).frameLocator('iframe');

test('artifacts in DSH Web', async (suite) => {
  const { github, options, env, commitCount } = await startSite(suite);
  const dsh = await startPanels(suite, {
    options,
    env: { ...env, ...(await signedIn(github.htmlRun)) },
    patch: [
      { id: 'artifact', config: { palette: { 'state-business-primary': 'rgb(224, 85, 43)' } } },
      { id: 'git-workbench', disabled: true },
    ],
  });
  const open = await startBrowser(suite, dsh);
  const write = (path, content) => dsh.call('artifact', { command: 'write', path, content });
  async function openLibrary(t, settings) {
    const page = await open(t, settings);
    return { page, library: await openPanel(page, 'Artifacts') };
  }

  await suite.test(
    'the library has a loading, an error and an empty state; a disabled row has no entry',
    async (t) => {
      const page = await open(t);
      await button(page, 'Artifacts').waitFor();
      assert.equal(await button(page, 'Git').count(), 0);

      const held = Promise.withResolvers();
      await page.route('**/dsh-pages/panel', (route) => held.promise.then(() => route.abort()));
      const library = await openPanel(page, 'Artifacts');
      await library.getByText('Loading…').waitFor();
      held.resolve();
      await library.getByRole('alert').getByText('DSH did not answer').waitFor();
      await assertAccessible(page);
      await page.unrouteAll({ behavior: 'wait' });
      await button(library, 'Try again').click();
      await library.getByText('No artifacts yet').waitFor();
    },
  );

  await suite.test(
    'one list has every destination, newest first, with search, filter and sharing',
    async (t) => {
      await write('notes', '# Meeting notes');
      await dsh.call('htmlrun', { action: 'publish', shelf: 'notes' });
      const secret = await dsh.call('artifact_publish', { content: '# Salaries', private: true });
      const { url } = await dsh.call('artifact_publish', {
        content: 'Hello',
        title: MARKUP,
        description: 'Quarterly',
      });
      const { page, library } = await openLibrary(t);

      await library.getByText('4 artifacts').waitFor();
      assert.deepEqual(await library.locator('.dp-title').allTextContents(), [
        MARKUP,
        'Salaries',
        'Meeting notes',
        'Meeting notes',
      ]);
      assert.deepEqual(await library.locator('.dp-tag').allTextContents(), [
        'Public',
        'Private link',
        'Public',
        'Local',
      ]);
      assert.match(await row(library, MARKUP).innerText(), /Quarterly.*octocat\/dsh-artifacts/s);
      assert.ok(!(await library.innerText()).includes(new URL(secret.url).hash));
      await assertAccessible(page);

      await button(row(library, 'Salaries'), 'Copy link').click();
      await button(library, 'Copied').waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), secret.url);
      await button(row(library, 'Salaries'), 'QR code').click();
      const picture = await page.getByRole('img', { name: 'QR code' }).getAttribute('src');
      assert.ok(decodeURIComponent(picture).endsWith((await dsh.call('qr', { url: secret.url })).svg));
      await page.keyboard.press('Escape');

      const [tab] = await Promise.all([
        page.context().waitForEvent('page'),
        library.getByRole('link', { name: MARKUP }).click(),
      ]);
      await tab.waitForURL(url);
      await tab.close();

      await button(library, 'html.run').click();
      await library.getByText('1 artifact').waitFor();
      await button(library, 'Remove from list').click();
      await library.getByText('stays online').waitFor();
      await button(library, 'Remove from list').click();
      await library.getByText('Nothing matches').waitFor();
      await button(library, 'All').click();
      await library.getByRole('searchbox').fill('QUARTERLY 报告');
      await library.getByText('1 artifact').waitFor();
      for (const [query, count] of [
        [new URL(secret.url).hash.slice(-8), 0],
        [secret.url, 1],
        ['报告 QUARTERLY', 1],
      ]) {
        await library.getByRole('searchbox').fill('');
        await library.getByText('3 artifacts').waitFor();
        await library.getByRole('searchbox').fill(query);
        await library.getByText(`${count} artifact`).waitFor();
        assert.equal((await dsh.call('artifact_list', { query })).total, count);
      }
    },
  );

  await suite.test(
    'Refresh finds what another machine published, and says when GitHub is down',
    async (t) => {
      const registry = readFileSync(join(dsh.home, REGISTRY));
      await dsh.call('artifact_publish', { content: '# From the laptop' });
      await writeFiles(dsh.home, { [REGISTRY]: registry });
      const { library } = await openLibrary(t);
      await library.getByText('3 artifacts').waitFor();

      await github.inject({ effect: { error: 401 }, always: true });
      await button(library, 'Refresh').click();
      await library.getByText('The list may be out of date').waitFor();
      await github.control('clearFaults');
      await button(library, 'Refresh').click();
      await row(library, 'From the laptop').waitFor();
    },
  );

  await suite.test(
    'by keyboard alone, a draft is published after its plan, and the page deleted in its row',
    async (t) => {
      await write('launch', '# Launch');
      const commits = await commitCount();
      const page = await open(t);
      await press(page, button(page, 'Artifacts'));
      const library = panel(page, 'Artifacts');
      await page.keyboard.type('launch');
      await library.getByText('1 artifact').waitFor();
      await press(page, button(library, 'Publish'));
      await press(page, button(page, /^Public page/));
      const plan = page.getByRole('dialog', { name: 'Publish this?' });
      await plan.waitFor();
      await assertAccessible(page);
      await page.keyboard.press('Escape');
      await page.getByText('Working…').waitFor({ state: 'detached' });
      assert.equal(await commitCount(), commits);

      await press(page, button(page, /^Public page/));
      const [, url] = /^Anyone can read the page at (\S+) \(public\)\.\s+Publish "Launch"/.exec(
        await plan.locator('.dp-plan').innerText(),
      );
      await press(page, button(plan, 'Publish'));
      await page.getByRole('dialog', { name: 'Published' }).getByText('Live').waitFor();
      assert.match(await (await fetch(url)).text(), /Launch/);
      await press(page, button(page, 'Done'));

      const published = row(library, 'Public');
      await press(page, button(published, 'Delete'));
      await published.getByText('Take this page down?').waitFor();
      await assertAccessible(page);
      await page.keyboard.press('Escape');
      await page.keyboard.press('Enter');
      assert.equal((await fetch(url)).status, 200);
      await press(page, button(published, 'Delete'));
      await published.waitFor({ state: 'detached' });
      assert.equal((await fetch(url)).status, 404);

      await press(page, button(library, 'Delete'));
      await press(page, button(library, 'Delete'));
      await library.getByText('Nothing matches').waitFor();
      assert.ok(!existsSync(join(dsh.home, 'artifacts', 'launch.html')));
    },
  );

  await suite.test(
    'the viewer runs scripts, follows the theme and palette, and lets no request out',
    async (t) => {
      const requests = [];
      const { origin } = await serve(t, (request, response) =>
        response.end(String(requests.push(request.url))),
      );
      await writeFiles(dsh.home, {
        'artifacts/widget.html': `<!doctype html><title>Widget</title>
        <link rel=stylesheet href="${origin}/style"><script src="${origin}/script"></script><img src="${origin}/image">
        <iframe src="${origin}/frame"></iframe>
        <h1 style="color:var(--dsw-alias-state-business-primary)">Widget</h1><output></output>
        <a href="${origin}/link">Away</a> <a href="#end">Down</a> <button onclick="location='${origin}/leave'">Leave</button>
        <p id=end style="margin-top:3000px">End</p>
        <script>
          const attempt = async (act) => { try { await act(); return 'allowed' } catch { return 'blocked' } };
          Promise.all([() => fetch('${origin}/fetch', { mode: 'no-cors' }), () => localStorage.length, () => top.document.title].map(attempt))
            .then((results) => (document.querySelector('output').textContent = results.join()));
        </script>`,
      });
      const { page, library } = await openLibrary(t);
      await button(library, 'Widget').click();
      const frame = inFrame(library);
      await frame.getByText('blocked,blocked,blocked').waitFor();
      assert.equal(await library.locator('iframe').getAttribute('sandbox'), 'allow-scripts');
      assert.equal(await button(library, 'History').count(), 0);
      assert.equal(
        await frame.getByRole('heading').evaluate((h1) => getComputedStyle(h1).color),
        'rgb(224, 85, 43)',
      );

      const ground = () => frame.locator('html').evaluate((html) => getComputedStyle(html).backgroundColor);
      assert.equal(await ground(), 'rgb(255, 255, 255)');
      await page.emulateMedia({ colorScheme: 'dark' });
      await frame
        .locator(
          'html:not([style*="--dsw-alias-bg-base: rgb(255, 255, 255)"], [style*="--dsw-alias-bg-base: #fff"])',
        )
        .waitFor();
      assert.notEqual(await ground(), 'rgb(255, 255, 255)');

      await frame.getByText('Away').click();
      await library.getByRole('link', { name: `${origin}/link` }).waitFor();
      await frame.getByText('Down').click();
      await frame.locator('#end:target').waitFor();
      await frame.getByText('Leave').click();
      await frame.getByText('Leave').waitFor({ state: 'detached' });
      assert.deepEqual(requests, []);
    },
  );

  await suite.test('a draft’s history: hold in place, a folded diff, and restore', async (t) => {
    await write('plan', longPage('old'));
    await write('plan', longPage('new'));
    const { page, library } = await openLibrary(t);
    await button(library, 'Plan').click();
    await inFrame(library).getByText('is new').scrollIntoViewIfNeeded();
    await press(page, button(library, 'History'));
    const older = inFrame(library, 'Older revision').getByText('is old');
    await older.waitFor({ state: 'attached' });
    const place = await inFrame(library).getByText('is new').boundingBox();

    await tabTo(page, button(library, 'Hold to see this one'));
    await page.keyboard.down('Space');
    await library.getByTitle('Preview').waitFor({ state: 'hidden' });
    await older.evaluate(() => new Promise(requestAnimationFrame));
    assert.ok((await older.evaluate(() => scrollY)) > 0);
    assert.deepEqual(await older.boundingBox(), place);
    await page.keyboard.up('Space');
    await button(library, 'Hold to see this one').hover();
    await page.mouse.down();
    await library.getByTitle('Older revision').waitFor();
    await page.mouse.up();
    await library.getByTitle('Preview').waitFor();

    await button(library, 'Source').click();
    await library.getByText('-Step 40 is old.').waitFor();
    assert.equal(await library.getByText('Step 3.').count(), 0);
    await assertAccessible(page);
    await button(library, /unchanged lines/)
      .first()
      .click();
    await library.getByText('Step 3.').waitFor();

    await button(library, 'Restore this one').click();
    await library.getByText('+Step 40 is old.').waitFor();
    assert.equal((await dsh.call('artifact', { command: 'read', path: 'plan' })).content, longPage('old'));
  });

  await suite.test(
    'a private page’s history opens, and restores at the same link after its plan',
    async (t) => {
      const { id, url } = await dsh.call('artifact_publish', { content: '# Prices\n\nTen', private: true });
      await dsh.call('artifact_publish', { id, content: '# Prices\n\nTwenty' });
      const { page, library } = await openLibrary(t);
      await button(row(library, 'Prices'), 'History').click();
      await inFrame(library).getByText('Twenty').waitFor();
      await inFrame(library, 'Older revision')
        .getByText('Ten', { exact: true })
        .waitFor({ state: 'attached' });
      await button(library, 'Restore this one').click();
      await page.getByText(`whole link can read the page at ${url}`).waitFor();
      await page.getByText('Restore "Prices" to rev 1').waitFor();
      await button(page, 'Restore').click();
      await inFrame(library).getByText('Ten', { exact: true }).waitFor();
    },
  );

  await suite.test('a conversation’s cards follow the deployment, and its tab what it writes', async (t) => {
    const page = await open(t);
    await github.configure({ builds: 'hold' });
    const { call: agentCalls, end } = await startTurn(dsh, page);

    const publishing = agentCalls('artifact_publish', { content: '# Chart\n\n![gone](gone.png)' });
    await button(page, 'Allow once').click();
    await publishing;
    const card = page.locator('[data-tool=artifact_publish]');
    await card.getByText('Building', { exact: true }).waitFor();
    await card.locator('.dp-warning').getByText('gone.png').waitFor();
    const waiting = agentCalls('artifact_status', { wait: true });
    await page.getByText('Waiting for GitHub Pages to deploy').waitFor();
    await assertAccessible(page);
    await github.control('finishBuilds', { repo: github.repository });
    await card.getByText('Live', { exact: true }).waitFor();
    await waiting;

    await github.configure({ builds: { fail: 'Page build failed.' } });
    const failing = agentCalls('artifact_publish', { content: '# Broken' });
    await button(page, 'Allow once').click();
    await failing;
    await card.last().getByText('Failed', { exact: true }).waitFor();
    await agentCalls('artifact_publish', { path: 'absent.md' });
    await card.last().getByText('file-not-found').waitFor();

    await page.getByRole('tab', { name: 'Artifacts' }).click();
    await page.getByText('2 artifacts').waitFor();
    await agentCalls('artifact', { command: 'write', path: 'summary', content: '# Summary\n\nFirst' });
    await button(page, 'Summary').click();
    await inFrame(page).getByText('First').waitFor();
    await agentCalls('artifact', { command: 'write', path: 'summary', content: '# Summary\n\nSecond' });
    await inFrame(page).getByText('Second').waitFor();
    await assertAccessible(page);
    end();
  });

  await suite.test('5,000 rows draw only what is in view, in Chinese and in the dark', async (t) => {
    const registry = JSON.parse(readFileSync(join(dsh.home, REGISTRY)));
    const model = Object.values(registry.artifacts).find(({ status }) => status === 'published');
    for (let n = 0; n < 5000; n++) {
      const updatedAt = new Date(Date.UTC(2020, 0, 1) - n * 1000).toISOString();
      registry.artifacts[`old-${n}`] = { ...model, id: `old-${n}`, title: `旧报告 ${n}`, updatedAt };
    }
    await writeFiles(dsh.home, { [REGISTRY]: JSON.stringify(registry) });
    const page = await open(t, { locale: 'zh-CN', colorScheme: 'dark' });
    const library = await openPanel(page, '作品');
    await library.getByText(/5,0\d\d 个作品/).waitFor();
    await assertAccessible(page);

    await library.locator('.dp-title').first().focus();
    for (let n = 0; n < 40; n++) await page.keyboard.press('ArrowDown', { delay: 20 });
    assert.equal(await page.evaluate(() => document.activeElement.closest('li').ariaPosInSet), '41');
    await library.locator('.dp-scroll').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await library.getByText('旧报告 4999').waitFor();
    assert.ok((await library.getByRole('listitem').count()) < 30);
  });
});
