/** Our own time in each tool, on a loaded engine: the call, less the time that a request was under way. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { writeFiles } from '../support/paths.mjs';
import { documentOf, illustratedPage, SIZES } from './documents.mjs';
import { atMost, inTurns, linear, timed } from './measure.mjs';
import { startEngine, startUnlimitedSite } from './rig.mjs';
import { fillShelf, fillSite } from './sites.mjs';

const QUICK = { runs: 15, warmUps: 20 };
const SLOW = { runs: 3, warmUps: 2 };
const PAGE = { path: 'page.md' };
const FLOWCHART =
  '# Flow\n\n```mermaid\nflowchart LR\n  Read --> Plan --> Ask --> Apply\n  Ask -->|no| Stop\n```\n';

/** An edit that can be made again and again, to a page that ends in "Edition 0". */
const edition = (run) => [{ old: `Edition ${run}.`, new: `Edition ${run + 1}.` }];
const editable = (bytes) => `${documentOf('prose', bytes)}Edition 0.\n`;

export const TITLE = 'Each tool';

export default async function* features(t) {
  yield* pages(t);
  yield* largeSites(t);
  yield* shelf(t);
}

async function* pages(t) {
  const site = await startUnlimitedSite(t);
  const engine = startEngine(t, site);
  await writeFiles(engine.workspace, illustratedPage());
  const row = async (name, tool, argumentsOf, { target, turns = QUICK } = {}) =>
    atMost(name, ...(await inTurns(turns, (run) => engine.ownMs(tool, argumentsOf(run)))), target);

  yield row('Publish 10 KB', 'artifact_publish', (run) => ({ ...PAGE, slug: `page-${run}` }), { target: 15 });
  yield row('Publish 10 KB as a private link', 'artifact_publish', () => ({ ...PAGE, private: true }));
  yield row('Publish a diagram', 'artifact_publish', () => ({ content: FLOWCHART }), { turns: SLOW });
  const { id } = await engine.call('artifact_publish', { content: editable(SIZES['10 KB']) });
  yield row('Edit', 'artifact_publish', (run) => ({ id, edits: edition(run) }));
  yield row('Read', 'artifact_read', () => ({ id }));
  yield row('List', 'artifact_list', () => ({}));
  yield row('Status', 'artifact_status', () => ({ id }));
  yield row('Compare two revisions', 'artifact_history', () => ({ id, action: 'diff' }), { turns: SLOW });
  yield row('Delete', 'artifact_delete', (run) => ({ id: `page-${run}` }));

  const dryRun = (path) => () => engine.ownMs('artifact_publish', { path, dryRun: true });
  const chapter = documentOf('prose', 2000);
  for (const count of [100, 1000]) {
    const chapters = Array.from({ length: count }, (_, index) => [
      index ? `${index}.md` : 'README.md',
      `${chapter}${index}\n`,
    ]);
    await writeFiles(join(engine.workspace, `manual-${count}`), Object.fromEntries(chapters));
  }
  yield linear(
    'Dry run of a folder of 1,000 pages',
    await inTurns(SLOW, dryRun('manual-100'), dryRun('manual-1000')),
  );
}

async function* largeSites(t) {
  const engines = [];
  for (const count of [500, 5000]) {
    const site = await startUnlimitedSite(t);
    await fillSite(site.github, count);
    const engine = startEngine(t, site);
    await writeFiles(engine.workspace, illustratedPage());
    assert.equal((await engine.call('artifact_list', {})).total, count);
    engines.push(engine);
  }
  const onBoth = (...request) => inTurns(SLOW, ...engines.map((engine) => () => engine.ownMs(...request)));
  yield linear('Publish into a site of 5,000 artifacts', await onBoth('artifact_publish', PAGE));
  yield linear('List a site of 5,000 artifacts', await onBoth('artifact_list', {}));
}

async function* shelf(t) {
  const engine = startEngine(t, {});
  const measure = async (turns, argumentsOf) =>
    (await inTurns(turns, (run) => timed(() => engine.call('artifact', argumentsOf(run), 'panel'))))[0];

  await fillShelf(engine.home, 5000);
  assert.equal((await engine.call('artifact', { command: 'list' }, 'panel')).total, 5000);
  yield atMost(
    'Shelf: list 5,000 drafts',
    await measure({ runs: 9, warmUps: 3 }, () => ({ command: 'list' })),
    200,
  );
  await engine.call('artifact', { command: 'write', path: 'draft', content: editable(SIZES['10 KB']) });
  yield atMost(
    'Shelf: edit 10 KB',
    await measure(QUICK, (run) => ({ command: 'write', path: 'draft', edits: edition(run) })),
  );
  yield atMost('Shelf: read 10 KB', await measure(QUICK, () => ({ command: 'read', path: 'draft' })));
}
