/** A publish through our loaded engine, beside the official Node client, which its plugin starts for each call. */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { Engine, localFiles, localSecrets } from '../../dist/host/index.js';
import { OFFICIAL_CLIENTS, runClient, signedIn } from '../support/htmlrun.mjs';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startGitHub } from '../support/simulator.mjs';

const WARM_UPS = 3;
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');

/** Random bytes stand for compressed images. */
function pageWith(imageCount, imageBytes) {
  const names = Array.from({ length: imageCount }, (_, index) => `${index}.png`);
  const body = '<p>A paragraph of the report.</p>\n'.repeat(100) + names.map((name) => `<img src="${name}">`).join('\n');
  return {
    'page.html': `<!doctype html><html><head><title>Report</title></head><body>${body}</body></html>`,
    ...Object.fromEntries(names.map((name) => [name, Buffer.concat([PNG_SIGNATURE, randomBytes(imageBytes)])])),
  };
}

async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** Returns `{ name, peer, oursMs, peerMs, ratio }` for each page: medians of runs that take turns. */
export async function benchHtmlRun({ runs = 11 } = {}) {
  const github = await startGitHub({ empty: true });
  const env = await signedIn(github.htmlRun);
  Object.assign(process.env, env);
  const engine = new Engine();

  async function measure(name, files) {
    const [workspace, home] = [await writeFiles(scratchFolder(), files), scratchFolder()];
    const caller = { door: 'terminal', workspace, subagent: false };
    const door = { caller, home, files: localFiles, secrets: localSecrets(home, workspace), ask: async () => 'allowed' };
    const [ours, theirs] = [[], []];
    for (let run = 0; run < WARM_UPS + runs; run += 1) {
      ours.push(await timed(() => engine.call('htmlrun', '{"action":"publish","file":"page.html"}', {}, door)));
      theirs.push(await timed(() => runClient(OFFICIAL_CLIENTS.Node(), ['publish', 'page.html'], { cwd: workspace, env })));
    }
    assert.equal((await github.htmlRun.artifacts()).at(-1).version, 2 * (WARM_UPS + runs));
    const [oursMs, peerMs] = [ours, theirs].map((times) => median(times.slice(WARM_UPS)));
    return { name, peer: 'dsh-htmlrun', oursMs, peerMs, ratio: peerMs / oursMs };
  }

  try {
    return [await measure('html.run: a small page', pageWith(0, 0)), await measure('html.run: 5 MB of images', pageWith(10, 500_000))];
  } finally {
    await engine.close();
    await github.stop();
  }
}
