/** The panels on a stand-in for DSH 0.1.7 and 0.2. No real one of those has run them. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { visit } from '../support/browser.mjs';
import { launchChromium } from '../support/chromium.mjs';
import { startNewerDsh } from '../support/newer-dsh.mjs';
import { startSite } from '../support/site.mjs';
import { serveNewerPage } from '../support/web-newer.mjs';
import { button } from '../support/web.mjs';

test('the library is a page of its own, served through connection.fetch, and follows its row', async (t) => {
  const { options, env } = await startSite(t);
  const dsh = await startNewerDsh(t, { options, credentials: env });
  const { url, routes, row } = await serveNewerPage(t, dsh);
  const shelf = await dsh.ctx.plugin(await import('../../dist/rows/artifact.js'), {});
  const agent = await dsh.createAgent({});
  await agent.call('artifact', { command: 'write', path: 'draft', content: '# A draft' });
  const browser = await launchChromium();
  const { page } = await visit(t, browser, url);
  t.after(() => browser.close());

  // One entry only: the footer's button steps aside.
  await button(page, 'Artifacts').click();
  const main = page.getByRole('main');
  await button(main, 'A draft').waitFor();
  await agent.call('artifact_publish', { content: '# Fresh' });
  await main.getByRole('link', { name: 'Fresh', exact: true }).waitFor();
  await shelf.dispose();
  await button(main, 'A draft').waitFor({ state: 'detached' });

  const asForm = await fetch(new URL('api/dsh-pages/panel', url), {
    method: 'POST',
    body: '{"op":"activity"}',
  });
  assert.equal(asForm.status, 415);
  await row.dispose();
  assert.equal(routes.size, 0);
});
