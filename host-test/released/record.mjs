/**
 * Records what a release stores, for the test that every later one opens it.
 *
 *     node host-test/released/record.mjs PACKAGE FOLDER
 *
 * PACKAGE is that release, unpacked. FOLDER gets its home, its workspace, the site's branch and the results
 * of the calls. Addresses and folders that differ from run to run are written as `{name}`.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { signedIn } from '../support/htmlrun.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';

const [release, target] = process.argv.slice(2).map((path) => resolve(path));
const { Engine, localFiles } = await import(pathToFileURL(join(release, 'dist/host/index.js')).href);
const { github, config, commitCount } = await startSite();
Object.assign(process.env, await signedIn(github.htmlRun));
const [home, workspace, engine] = [scratchFolder(), scratchFolder(), new Engine()];

async function call(door, tool, args, more) {
  const { value } = await engine.call(tool, JSON.stringify(args), config, {
    caller: { door, workspace, session: door === 'agent' ? 'first-session' : undefined, subagent: false },
    home,
    files: localFiles,
    secrets: async (name) => (name === 'GH_PAGES_TOKEN' ? { value: github.token, source: 'env' } : undefined),
    ask: async () => 'allowed',
    ...more,
  });
  return value;
}
const agent = (tool, args) => call('agent', tool, args);
const publishFile = (path, page) =>
  call('terminal', 'publish_file', { page: { path: join(workspace, path), ...page } });
const edit = (files) => writeFiles(workspace, files);
const picture = (fill) =>
  `<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9" fill="${fill}"/></svg>\n`;

await call('panel', 'pages_settings', { save: { noindex: false } });
await agent('artifact_repository', { action: 'link', repository: github.repository });

await edit({
  'report.md': '# Report\n\nFirst words.\n\n![A chart](img/chart.svg)\n',
  'img/chart.svg': picture('red'),
  'data/rows.csv': 'a,b\n1,2\n',
});
await publishFile('report.md', {
  slug: 'report',
  assets: [{ path: join(workspace, 'data/rows.csv'), name: 'rows.csv' }],
});
await edit({
  'report.md': '# Report\n\nSecond words.\n\n![A chart](img/chart.svg)\n',
  'img/chart.svg': picture('blue'),
});
const report = await publishFile('report.md');

await edit({ 'salaries.md': '# Salaries\n\nFirst figures.\n\n![A chart](img/chart.svg)\n' });
await publishFile('salaries.md', { private: true, assets: [{ path: join(workspace, 'data/rows.csv') }] });
await edit({ 'salaries.md': '# Salaries\n\nSecond figures.\n\n![A chart](img/chart.svg)\n' });
const beforeRotation = await publishFile('salaries.md');
const salaries = await publishFile('salaries.md', { rotateKey: true });

await edit({ '备忘 录.md': '# 备忘录\n\nAgent figures.\n' });
const memo = await agent('artifact_publish', { path: '备忘 录.md', private: true });

await edit({
  'manual/README.md': '# Manual\n\n[Guide](guide.md)\n',
  'manual/guide.md': '# Guide\n\nFirst steps.\n',
  'manual/old.txt': 'Old\n',
});
await publishFile('manual', {
  slug: 'manual',
  assets: [{ path: join(workspace, 'data/rows.csv'), name: 'rows.csv' }],
});
await edit({ 'manual/guide.md': '# Guide\n\nSecond steps.\n' });
const manual = await publishFile('manual');

await edit({
  'app.html': '<!doctype html><title>App</title><h1>App</h1><script src="app.js"></script>',
  'app.js': 'document.title = "one";\n',
});
const app = await agent('artifact_publish', { path: 'app.html', slug: 'app' });
await agent('artifact_publish', { content: '# Gone', slug: 'gone' });
await agent('artifact_delete', { id: 'gone' });

for (const words of ['First', 'Second'])
  await agent('artifact', { command: 'write', path: 'plan', content: `# Plan\n\n${words} draft.\n` });
const plan = await agent('artifact_publish', { shelf: 'plan' });
const planOnHtmlRun = await agent('htmlrun', { action: 'publish', shelf: 'plan' });
await agent('artifact', { command: 'write', path: 'copy', file: 'salaries.md' });
await agent('artifact', { command: 'write', path: 'bonus', content: '# Bonus\n\nFirst figures.\n' });
const bonus = await agent('artifact_publish', { shelf: 'bonus', private: true });
// A draft that was promoted and deleted: a new one of its name must not take its page.
await agent('artifact', { command: 'write', path: 'scrap', content: '# Scrap' });
const scrapOnHtmlRun = await agent('htmlrun', { action: 'publish', shelf: 'scrap' });
await agent('artifact', { command: 'delete', path: 'scrap' });
await agent('artifact_list', {});

// The commit lands and the call is cut off. With no workspace, a repeat is the same call in any folder.
const [commits, cutOff] = [await commitCount(), new AbortController()];
await github.inject({ effect: 'stallAfter', only: 'branchMoves' });
const unfinished = { content: '# Unfinished\n\nSent once.\n' };
const sending = call('agent', 'artifact_publish', unfinished, {
  caller: { door: 'agent', subagent: false },
  signal: cutOff.signal,
});
while ((await commitCount()) === commits) await sleep(50);
cutOff.abort();
await assert.rejects(sending, { code: 'cancelled' });
await engine.close();

const places = {
  api: github.apiUrl,
  site: new URL(github.siteUrl).origin,
  htmlrun: github.htmlRun.url,
  home,
  workspace,
};
const portable = (text) =>
  Object.entries(places)
    .reduce((rest, [name, place]) => rest.replaceAll(place, `{${name}}`), text)
    .replace(/"expires": \d+/, '"expires": {tomorrow}');

mkdirSync(target);
cpSync(workspace, join(target, 'workspace'), { recursive: true });
const stored = readdirSync(home, { recursive: true });
for (const path of stored.filter((each) => statSync(join(home, each)).isFile()))
  await writeFiles(join(target, 'home'), { [path]: portable(readFileSync(join(home, path), 'utf8')) });
const pages = { report, salaries, beforeRotation, memo, manual, app, plan, bonus };
const uploads = (await github.htmlRun.artifacts()).map(({ path, html }) => ({ path, html }));
const calls = { pages, planOnHtmlRun, scrapOnHtmlRun, uploads, unfinished };
writeFileSync(join(target, 'calls.json'), portable(`${JSON.stringify(calls, null, 2)}\n`));
const clone = scratchFolder();
execFileSync('git', ['clone', '--quiet', '--bare', (await github.repo().describe()).cloneUrl, clone]);
execFileSync('git', ['-C', clone, 'bundle', 'create', '--quiet', join(target, 'site.bundle'), 'gh-pages']);
await github.stop();
