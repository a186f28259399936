/** All that a publish computes (read, render, screen, hash, encode), beside marked's rendering alone. */
import { startSite } from '../support/site.mjs';
import { faster, inTurns, timed } from './measure.mjs';
import { withMarked } from './peers.mjs';
import { documents } from './rendering.mjs';
import { startEngine } from './rig.mjs';

export const TITLE = 'The whole preparation';

export default async function* preparation(t) {
  const engine = startEngine(t, await startSite(t));
  for await (const { name, markdown, turns } of documents(
    engine.workspace,
    ['prose', 'tables', 'mixed'],
    ['1 MB', '10 MB'],
  )) {
    const [ours, theirs] = await inTurns(
      turns,
      () => engine.preparationMs({ path: 'page.md' }),
      () => timed(() => withMarked(markdown)),
    );
    yield faster(name, ours, ['marked, rendering only', theirs], 2);
  }
}
