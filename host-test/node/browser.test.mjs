// Published pages as Chromium shows them, served by the simulator.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { seriousFindings, visit } from '../support/browser.mjs';
import { launchChromium } from '../support/chromium.mjs';
import { makeCli } from '../support/cli.mjs';
import { CORPORA, NEEDS_CORPORA, ROOT, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';

const { github, config, env } = await startSite();
const browser = await launchChromium();
const cli = makeCli({ config, env });
cpSync(join(ROOT, 'examples'), cli.workspace, { recursive: true });
after(() => Promise.all([browser.close(), github.stop()]));

async function publish(args, tool = 'artifact_publish') {
  const result = await cli.call(tool, args, '--yes');
  assert.equal(result.error, undefined);
  assert.deepEqual(result.warnings ?? [], []);
  return result;
}

const brokenImages = (frame) =>
  frame.evaluate(async () => {
    const images = [...document.images].map((image) => Object.assign(image, { loading: 'eager' }));
    const decoded = await Promise.allSettled(images.map((image) => image.decode()));
    return decoded.filter(({ status }) => status === 'rejected').length;
  });

async function openPrivate(t, url) {
  const visited = await visit(t, browser, url);
  const frame = await (await visited.page.waitForSelector('iframe')).contentFrame();
  await frame.waitForSelector('h1');
  await frame.waitForLoadState();
  return { ...visited, frame };
}

for (const path of ['report/report.md', 'dashboard/index.html', 'manual']) {
  test(`the example ${path} loads cleanly on a phone and a desktop, light and dark`, async (t) => {
    const { url } = await publish({ path });
    for (const [width, colorScheme] of [
      [375, 'dark'],
      [1280, 'light'],
    ]) {
      const { page, faults } = await visit(t, browser, url, {
        viewport: { width, height: 800 },
        colorScheme,
      });
      assert.equal(await brokenImages(page), 0);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      assert.deepEqual(await seriousFindings(page), []);
      assert.deepEqual(faults, []);
    }
  });
}

test('prose in a wide table keeps a readable width, and in print the table fits', async (t) => {
  const row = (cell) => `|${Array.from({ length: 9 }, (_, n) => cell(n)).join('|')}|\n`;
  const prose = 'The pool ran out because a slow query held each of its connections';
  const content = row(() => 'Region') + row(() => '-') + row((n) => (n === 4 ? prose : '1,200,000'));
  const { page } = await visit(t, browser, (await publish({ content, title: 'Wide' })).url, {
    viewport: { width: 660, height: 800 },
  });
  assert.ok((await page.getByRole('cell', { name: prose }).boundingBox()).width > 180);
  await page.emulateMedia({ media: 'print' });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 660);
});

test('a chart fits a phone, and the dates of a Gantt chart do not run together', async (t) => {
  const fence = (source) => `~~~mermaid\n${source}\n~~~\n`;
  const content =
    fence('xychart-beta\n x-axis [a, b]\n bar [1, 2]') +
    fence('gantt\n dateFormat YYYY-MM-DD\n Move :2026-11-03, 85d');
  const { page } = await visit(t, browser, (await publish({ content, title: 'Charts' })).url, {
    viewport: { width: 375, height: 800 },
  });
  assert.ok(await page.$eval('.diagram', (chart) => chart.scrollWidth === chart.clientWidth));
  const boxes = await page.$$eval('.tick text', (dates) =>
    dates.map((date) => date.getBoundingClientRect().toJSON()),
  );
  const shown = boxes.filter(({ width }) => width > 0);
  assert.ok(shown.length > 3);
  for (const [index, box] of shown.slice(1).entries()) assert.ok(box.left > shown[index].right + 4);
});

test('every link of the manual leads to a page', async (t) => {
  const { url } = await publish({ path: 'manual' });
  const { page } = await visit(t, browser, url);
  const links = await page.$$eval('a[href]', (all) => all.map((link) => link.href.split('#')[0]));
  const local = new Set(links.filter((link) => link.startsWith(url)));
  assert.ok(local.size > 2);
  for (const link of local)
    assert.match((await fetch(link)).headers.get('content-type'), /^text\/html/, link);
});

test('a long Chinese document has its language, and its contents list works', NEEDS_CORPORA, async (t) => {
  cpSync(join(CORPORA, 'command-line-guide'), join(cli.workspace, 'guide'), { recursive: true });
  const { url } = await cli.call('artifact_publish', { path: 'guide/README-zh.md' }, '--yes');
  const { page } = await visit(t, browser, url);
  assert.match(await page.getAttribute('html', 'lang'), /^zh/);
  await page.locator('main a', { hasText: '仅限 Windows 系统' }).last().click();
  await page.waitForSelector('h2:target');
});

test('files with unusual names and places all load', async (t) => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>';
  await writeFiles(cli.workspace, {
    'odd/page/a.html': `<!doctype html><link rel="stylesheet" href="/_next/a.css?v=1"><script type="module" src="a.js"></script>
      <img src="../图 片.svg"><img src="a%20&amp;%20b.svg"><img srcset="c%23d.svg 1x">`,
    'odd/page/_next/a.css': '@import "b.css";',
    'odd/page/_next/b.css': 'body { color: rgb(1, 2, 3); background: url("../../图 片.svg") }',
    'odd/page/a.js': 'import { word } from "../b.js"; document.title = word;',
    'odd/b.js': 'export const word = "loaded";',
    'odd/图 片.svg': svg,
    'odd/page/a & b.svg': svg,
    'odd/page/c#d.svg': svg,
  });
  const { page, faults } = await visit(t, browser, (await publish({ path: 'odd/page/a.html' })).url);
  assert.equal(await brokenImages(page), 0);
  assert.equal(await page.title(), 'loaded');
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).color), 'rgb(1, 2, 3)');
  assert.deepEqual(faults, []);
});

test('a private dashboard shows what the public one shows, and the earlier page after a restore', async (t) => {
  const path = 'dashboard/index.html';
  const open = await visit(t, browser, (await publish({ path })).url);
  const { id, url } = await publish({ path, private: true });
  const { page, frame, faults, requests } = await openPrivate(t, url);
  const expected = await open.page.innerText('body');
  assert.equal(await frame.innerText('body'), expected);
  assert.equal(await frame.locator('svg *').count(), await open.page.locator('svg *').count());
  assert.equal(await brokenImages(frame), 0);
  await page.waitForFunction((title) => document.title === title, await open.page.title());
  assert.deepEqual(faults, []);
  assert.deepEqual(
    requests.map((request) => request.url()),
    [url.split('#')[0]],
  );

  await cli.call('artifact_publish', { id, content: '# Replaced' }, '--yes');
  assert.match(await (await openPrivate(t, url)).frame.innerText('h1'), /^Replaced/);
  await publish({ id, action: 'restore', rev: 1 }, 'artifact_history');
  assert.equal(await (await openPrivate(t, url)).frame.innerText('body'), expected);
});

test('in-page links, other links, reload and print work in a private page', async (t) => {
  const sections = Array.from(
    { length: 40 },
    (_, n) => `## Part ${n}\n\n${'Words and more words. '.repeat(40)}\n`,
  );
  const elsewhere = (await publish({ content: '# Elsewhere' })).url;
  const content = `# Long\n\n[To the end](#part-39) [Away](${elsewhere})\n\n${sections.join('\n')}`;
  const { url } = await publish({ content, private: true });
  const { context, page, frame, requests } = await openPrivate(t, url);

  const [opened] = await Promise.all([context.waitForEvent('page'), frame.click('text=Away')]);
  await opened.waitForURL(elsewhere);
  assert.equal((await requests.at(-1).allHeaders()).referer, undefined);
  await frame.click('text=To the end');
  await frame.waitForFunction(() => scrollY > 3000);
  assert.equal(page.url(), url);

  await frame.evaluate(() => void (window.print = () => (document.body.dataset.printed = 'yes')));
  await page.keyboard.press('Control+p');
  await frame.waitForSelector('[data-printed]');
  await page.emulateMedia({ media: 'print' });
  await frame.waitForFunction(
    () => innerHeight >= document.documentElement.scrollHeight && innerHeight > 3000,
  );

  await page.reload();
  await page.frameLocator('iframe').locator('#part-39').waitFor();
});

test("a private page's own scripts cannot read the key", async (t) => {
  const content = '<!doctype html><h1>Prying</h1><script>localStorage.setItem("theme", "dark")</script>';
  const { url } = await publish({ content, private: true });
  const { frame, faults } = await openPrivate(t, url);
  assert.deepEqual(faults, []);
  const seen = await frame.evaluate(() => {
    const child = document.body.appendChild(document.createElement('iframe'));
    const ways = [
      () => location.href,
      () => document.baseURI + document.referrer + window.name + [...location.ancestorOrigins],
      () => JSON.stringify(performance.getEntries()),
      () => parent.location.hash,
      () => top.document.URL,
      () => frameElement.baseURI,
      () => child.contentDocument.baseURI,
      () => window.open('').opener.top.location.href,
      () => (document.querySelector('base').remove(), document.baseURI),
    ];
    return ways.map((way) => {
      try {
        return way();
      } catch (error) {
        return error.message;
      }
    });
  });
  assert.deepEqual([seen[0], seen.at(-1)], ['about:srcdoc', url.split('#')[0]]);
  assert.ok(!seen.join().includes(url.split('#')[1]), seen.join('\n'));
  assert.equal(await frame.evaluate(() => `${origin} ${document.compatMode}`), 'null CSS1Compat');
});

test('a private link opens with the end of a sentence after it', async (t) => {
  const { url } = await publish({ content: '# Hidden words', private: true });
  for (const end of ['.', '。', ').']) {
    const { page } = await visit(t, browser, url + end);
    assert.equal(await page.frameLocator('iframe').locator('h1').innerText(), 'Hidden words');
  }
});

test('a missing key, a wrong key and altered ciphertext each get a plain message', async (t) => {
  const { id, url } = await publish({ content: '# Hidden words', private: true });
  const [bare, key] = url.split('#');
  async function assertExplained(link, english, chinese) {
    const { page, faults } = await visit(t, browser, link);
    await page.waitForSelector('main');
    assert.match(await page.innerText('body'), english);
    assert.match(await page.innerText('body'), chinese);
    assert.deepEqual(
      [await page.locator('iframe').count(), faults, await seriousFindings(page)],
      [0, [], []],
    );
  }
  await assertExplained(bare, /has no key/, /缺少密钥/);
  await assertExplained(`${bare}#${'A'.repeat(43)}`, /does not open/, /无法打开/);
  await assertExplained(`${bare}#${key.slice(0, 20)}`, /does not open/, /无法打开/);

  const opener = String(await github.repo().read('gh-pages', `${id}/index.html`));
  const altered = opener.replace(/(?<=id="ciphertext"[^>]*>.{40})./, (letter) =>
    letter === 'A' ? 'B' : 'A',
  );
  await github.repo().commit('gh-pages', 'Tamper', { [`${id}/index.html`]: altered });
  await assertExplained(url, /altered/, /改动/);
});
