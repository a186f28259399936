/** Markdown to a page, beside marked. Ours runs in a fresh instance each time; marked stays warm. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { localFiles } from '../../dist/host/index.js';
import { writeFiles } from '../support/paths.mjs';
import { documentOf, images, SIZES } from './documents.mjs';
import { inFreshProcess } from './fresh.mjs';
import { faster, inTurns, timed } from './measure.mjs';
import { withHighlighting, withMarked } from './peers.mjs';
import { startEngine } from './rig.mjs';

const PREVIEW = ['preview', { path: 'page.md' }];
const LAST_IMAGE = 'image-0.png';
const TURNS = {
  '10 KB': { runs: 41, warmUps: 60 },
  '1 MB': { runs: 9, warmUps: 15 },
  '10 MB': { runs: 3 },
};

/** Writes each document in turn to `page.md`. */
export async function* documents(workspace, kinds, sizes) {
  for (const kind of kinds) {
    for (const size of sizes) {
      const markdown = `${documentOf(kind, SIZES[size])}![The end](${LAST_IMAGE})\n`;
      await writeFiles(workspace, { 'page.md': markdown, ...images(1, 100) });
      yield { name: `${size} of ${kind}`, kind, markdown, turns: TURNS[size] };
    }
  }
}

/**
 * The component has no operation that only renders. But it asks for an image when the renderer
 * reaches it, so the host can time the stretch from handing over the page to its last line.
 */
function startRenderer(t) {
  let handedOver, reachedEnd;
  const files = {
    ...localFiles,
    async read(path, ...rest) {
      const bytes = await localFiles.read(path, ...rest);
      if (path.endsWith('page.md')) handedOver = performance.now();
      return bytes;
    },
    inspect(path, ...rest) {
      if (path.endsWith(LAST_IMAGE)) reachedEnd = performance.now();
      return localFiles.inspect(path, ...rest);
    },
  };
  const engine = startEngine(t, { files });

  async function renderingMs() {
    await engine.call(...PREVIEW);
    assert.ok(reachedEnd > handedOver);
    return reachedEnd - handedOver;
  }
  return { workspace: engine.workspace, renderingMs };
}

export const TITLE = 'Rendering';

export default async function* rendering(t) {
  const { workspace, renderingMs } = startRenderer(t);
  for await (const { name, kind, markdown, turns } of documents(
    workspace,
    ['prose', 'tables', 'code'],
    Object.keys(SIZES),
  )) {
    const [peer, render, target] =
      kind === 'code' ? ['marked, highlight.js', withHighlighting, 2] : ['marked', withMarked, 5];
    const [ours, theirs] = await inTurns(turns, renderingMs, () => timed(() => render(markdown)));
    yield faster(name, ours, [peer, theirs], target);
  }

  for await (const { name } of documents(workspace, ['code'], ['10 KB', '1 MB'])) {
    const [ours, theirs] = await inTurns(
      { runs: 5 },
      () => inFreshProcess('loadAndCallMs', { workspace }, ...PREVIEW),
      () => inFreshProcess('loadAndHighlightMs', join(workspace, 'page.md')),
    );
    yield faster(
      `${name}: loading and a whole first preview`,
      ours,
      ['loading marked, highlight.js', theirs],
      2,
    );
  }
}
