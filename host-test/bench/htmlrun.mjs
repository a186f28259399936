/** A publish through our loaded engine, beside the official Node client, which its plugin starts for each call. */
import assert from 'node:assert/strict';
import { OFFICIAL_CLIENTS, runClient, signedIn } from '../support/htmlrun.mjs';
import { writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';
import { illustratedPage, images } from './documents.mjs';
import { atMost, faster, inTurns, timed } from './measure.mjs';
import { withMarked } from './peers.mjs';
import { startEngine } from './rig.mjs';

const TURNS = { runs: 7, warmUps: 3 };

export const TITLE = 'html.run';

export default async function* htmlRun(t) {
  const { github } = await startSite(t, { empty: true });
  const env = await signedIn(github.htmlRun);
  Object.assign(process.env, env);

  for (const [name, pictures] of Object.entries({
    'A 10 KB page': {},
    'A page with 5 MB of images': images(10, 500_000),
  })) {
    const engine = startEngine(t, {});
    const body = withMarked(illustratedPage(pictures)['page.md']);
    const page = `<!doctype html><html><head><title>Report</title></head><body>${body}</body></html>`;
    const cwd = await writeFiles(engine.workspace, { 'page.html': page, ...pictures });
    const publish = ['htmlrun', { action: 'publish', file: 'page.html' }];
    const [ours, own, theirs] = await inTurns(
      TURNS,
      () => timed(() => engine.call(...publish)),
      () => engine.ownMs(...publish),
      () => timed(() => runClient(OFFICIAL_CLIENTS.Node(), ['publish', 'page.html'], { cwd, env })),
    );
    assert.equal((await github.htmlRun.artifacts()).at(-1).version, 3 * (TURNS.warmUps + TURNS.runs));
    yield faster(name, ours, ['npm dsh-htmlrun', theirs], 2);
    yield atMost(`${name}: our own time, without the upload`, own);
  }
}
