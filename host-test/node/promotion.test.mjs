/** A draft goes from the shelf to both destinations, in real headless DSH. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchChromium } from '../support/chromium.mjs';
import { startDsh } from '../support/dsh.mjs';
import { signedIn } from '../support/htmlrun.mjs';
import { ROOT, scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';

const PICTURE = readFileSync(join(ROOT, 'examples', 'report', 'hit-rate.png'));
const linkIn = (text) => /^http:\S+/m.exec(text)?.[0] ?? assert.fail(`no link in: ${text}`);

test('a draft is written, revised and promoted, and each link shows the same page', async (t) => {
  const site = await startSite(t);
  const workspace = await writeFiles(scratchFolder(), { 'chart.png': PICTURE });
  const env = { ...site.env, ...(await signedIn(site.github.htmlRun)) };
  const dsh = await startDsh(t, { workspace, options: site.options, env, approve: () => 'allowed-once' });
  const browser = await launchChromium();
  t.after(() => browser.close());

  async function write(words) {
    await writeFiles(workspace, { 'plan.md': `# 季度 plan\n\n${words}\n\n![A chart](chart.png)\n` });
    assert.doesNotMatch(
      await dsh.call('artifact', { command: 'write', path: 'plan', file: 'plan.md' }),
      /^Error/,
    );
  }

  async function view(url) {
    const page = await browser.newPage();
    await page.goto(url);
    await page.evaluate(() => document.images[0].decode());
    const width = await page.evaluate(() => document.images[0].naturalWidth);
    return {
      title: await page.title(),
      text: await page.innerText('body'),
      width,
      pixels: await page.screenshot(),
    };
  }

  async function promote(words) {
    const links = [
      linkIn(await dsh.call('artifact_publish', { shelf: 'plan' })),
      linkIn(await dsh.call('htmlrun', { action: 'publish', shelf: 'plan' })),
    ];
    const [pages, htmlRun] = [await view(links[0]), await view(links[1])];
    assert.deepEqual([pages.title, pages.width], ['季度 plan', PICTURE.readUInt32BE(16)]);
    assert.ok(pages.text.includes(words), pages.text);
    assert.deepEqual(htmlRun, pages);
    return links;
  }

  await write('A first thought.');
  await write('The revised plan.');
  const links = await promote('The revised plan.');
  assert.notEqual(new URL(links[0]).origin, new URL(links[1]).origin);

  await write('The final plan.');
  assert.deepEqual(await promote('The final plan.'), links);
  assert.equal(dsh.questions.length, 4);
  await dsh.finish();
});
