import assert from 'node:assert/strict';
import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { launchChromium } from '../support/chromium.mjs';
import { makeCli } from '../support/cli.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startCli, textAt } from '../support/site.mjs';

async function startPreview(t, cli, ...args) {
  const child = cli.start(['preview', ...args]);
  t.after(() => child.kill());
  const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  return { url, child };
}

/** `path` is sent as it is. */
async function statusOf(url, path, headers = {}) {
  const [response] = await once(get(url, { path, headers }), 'response');
  return response.resume().statusCode;
}

test('preview serves the bytes that publish sends, and nothing else', async (t) => {
  const { cli } = await startCli(t, {
    'site/index.html': '<!doctype html><link rel="stylesheet" href="/样 式.css"><h1>Home</h1>',
    'site/样 式.css': 'h1 { color: red }',
    'site/guide/index.html': '<!doctype html><h1>Guide</h1>',
    'site/.env': 'A=1',
    'beside.md': 'Not part of it',
  });
  const published = await cli.publish('site');
  const { url, child } = await startPreview(t, cli, 'site');
  for (const name of ['', '样 式.css', 'guide/', 'guide'])
    assert.equal(await textAt(url + name), await textAt(published + name));

  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  for (const path of ['/preview/.env', '/preview/../beside.md', '/beside.md', '/preview/%'])
    assert.equal(await statusOf(url, path), 404, path);
  assert.equal(await statusOf(url, '/preview/', { host: 'example.com' }), 403);
  assert.equal(await statusOf(url, '/', { host: 'localhost' }), 302);
  assert.match(await cli.fails(1, 'preview', 'site', '--port', new URL(url).port), /port-unavailable/);

  child.kill('SIGINT');
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test('with no token, an open page follows its source and its assets through a failed build', async (t) => {
  const workspace = await writeFiles(scratchFolder(), { 'page.md': '# One\n\n![](img/dot.svg)' });
  const config = { 'gh-pages-artifacts': { csp: "default-src 'none'; img-src 'self'" } };
  const { url, child } = await startPreview(t, makeCli({ workspace, config }), 'page.md');
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  assert.equal(await page.evaluate(() => document.compatMode), 'CSS1Compat');

  const loaded = page.waitForResponse((response) => response.url().endsWith('dot.svg') && response.ok());
  await writeFiles(workspace, {
    'img/dot.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>',
  });
  await loaded;

  rmSync(join(workspace, 'page.md'));
  for await (const line of createInterface(child.stderr)) if (line.includes('file-not-found')) break;
  assert.match(await textAt(url), /One/);
  await writeFiles(workspace, { 'saved.tmp': '# Two' });
  renameSync(join(workspace, 'saved.tmp'), join(workspace, 'page.md'));
  await page.getByRole('heading', { name: 'Two' }).waitFor();
});
