/** The settings page in real `dsh web` and Chromium, from a machine with nothing set up. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { signedOut } from '../support/htmlrun.mjs';
import { startSite } from '../support/site.mjs';
import { assertAccessible, button, press, startBrowser, startPanels, tabTo } from '../support/web.mjs';

test('settings in DSH Web', async (suite) => {
  const { github } = await startSite(suite, { empty: true });
  const dsh = await startPanels(suite, {
    options: { apiBaseUrl: github.apiUrl },
    env: signedOut(github.htmlRun),
    patch: [{ id: 'artifact', disabled: true }],
  });
  const open = await startBrowser(suite, dsh);
  async function openSettings(t, options) {
    const page = await open(t, options);
    await button(page, 'Account menu').click();
    await page.getByRole('menuitem', { name: 'Settings' }).click();
    await button(page, 'Publishing').click();
    return page;
  }

  await suite.test('a newcomer gets to a first link by keyboard, with each step checked', async (t) => {
    const page = await openSettings(t);
    const replies = [];
    page.on(
      'response',
      (response) => response.url().endsWith('/panel') && replies.push(response.text().catch(String)),
    );
    const field = page.getByLabel('GitHub token');
    async function saveToken(token) {
      await tabTo(page, field);
      await page.keyboard.insertText(token);
      await page.keyboard.press('Enter');
    }
    assert.ok(await button(page, 'Publish a test page').isDisabled());
    await assertAccessible(page);
    await press(page, button(page, 'Set it up'));
    await page.getByRole('alert').getByText('gh auth login').waitFor();

    await saveToken('not-the-right-token');
    await page.locator('.dp-steps > li').first().locator('.dp-warning').waitFor();
    await saveToken(` ${github.token} `);
    await page.getByText(`Signed in as ${github.user}.`).waitFor();
    assert.equal(await field.inputValue(), '');

    await press(page, button(page, 'Set it up'));
    for (const step of ['Create the public repository', 'Create branch gh-pages', 'Turn on GitHub Pages']) {
      const plan = page.getByRole('dialog', { name: 'Set up GitHub Pages' });
      await plan.getByText(step).waitFor();
      await press(page, button(plan, 'Go ahead'));
    }
    await page.locator('[data-done]').getByText('Set up the site').waitFor();

    await press(page, button(page, 'Publish a test page'));
    await press(page, button(page.getByRole('dialog', { name: 'Publish this?' }), 'Publish'));
    await page.getByText('Live', { exact: true }).waitFor();
    await page.locator('[data-done]').getByText('Get a first link').waitFor();
    assert.match(
      await (await fetch(await page.locator('.dp-card a').getAttribute('href'))).text(),
      /My first page/,
    );
    assert.ok(!(await Promise.all(replies)).join().includes(github.token));
    await assertAccessible(page);
  });

  await suite.test('a bad option is refused, and good ones apply to the next publish', async (t) => {
    const page = await openSettings(t, { colorScheme: 'dark' });
    await page.getByLabel('Author name').fill('Docs bot');
    await page.getByLabel('Hide from search engines').uncheck();
    await button(page, 'Save changes').click();
    await page.getByRole('alert').getByText('a name and an email').waitFor();
    await assertAccessible(page);

    await page.getByLabel('Author email').fill('bot@example.com');
    await page.keyboard.press('Enter');
    await page.getByText('It applies from the next publish').waitFor();
    const { url } = await dsh.call('artifact_publish', { content: '# Indexed' });
    assert.doesNotMatch(await (await fetch(url)).text(), /noindex/);
    assert.match(
      JSON.stringify((await github.repo(`${github.user}/dsh-artifacts`).commits('gh-pages'))[0]),
      /Docs bot.*bot@example\.com/,
    );
  });

  await suite.test('html.run is activated from its link, and signing out asks first', async (t) => {
    const page = await openSettings(t);
    const section = page.getByRole('region', { name: 'html.run' });
    await button(section, 'Activate').click();
    await section.getByRole('img', { name: 'QR code' }).waitFor();
    await fetch(await section.getByRole('link').getAttribute('href'), { method: 'POST' });
    await button(section, 'I have confirmed').click();
    await button(section, 'Sign out').click();
    await page.getByRole('dialog', { name: 'html.run' }).getByText('Sign out of').waitFor();
    await page.keyboard.press('Escape');
    await section.getByText('Working…').waitFor({ state: 'detached' });
    assert.equal((await dsh.call('htmlrun', { action: 'whoami' })).status, 'ready');
    await button(section, 'Sign out').click();
    await button(page, 'Go ahead').click();
    await section.getByText('Not activated').waitFor();
  });

  await suite.test('the token can be removed', async (t) => {
    const page = await openSettings(t);
    await button(page, 'Remove').click();
    await page.getByRole('link', { name: 'Create one on GitHub' }).waitFor();
    assert.equal((await dsh.call('pages_settings')).token.source, undefined);
  });
});
