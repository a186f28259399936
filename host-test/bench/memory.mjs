/** Resident memory of a whole Node process that runs only our engine. */
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';
import { dataTable, documentOf, illustratedPage, SIZES } from './documents.mjs';
import { inFreshProcess } from './fresh.mjs';
import { amount, atMost, linear } from './measure.mjs';

/** Collections come and go, so two rounds of the same work differ by about this much. */
const NOISE = 1.05;

export const TITLE = 'Memory';

export default async function* memory(t) {
  const { config, env } = await startSite(t);
  const workspace = scratchFolder();
  const publishMiB = () =>
    inFreshProcess('peakMiB', { config, env, workspace }, 'artifact_publish', { path: 'page.md' });
  async function peakMiB(kind, size) {
    await writeFiles(workspace, { 'page.md': documentOf(kind, SIZES[size]) });
    return publishMiB();
  }

  const mixed = [await peakMiB('mixed', '1 MB'), await peakMiB('mixed', '10 MB')];
  yield linear('Peak in a publish of 10 MB of mixed', mixed, 'MiB');
  yield atMost('Peak in a publish of 10 MB of mixed', mixed[1], 400, 'MiB');
  for (const kind of ['prose', 'tables', 'code']) {
    yield atMost(`Peak in a publish of 10 MB of ${kind}`, await peakMiB(kind, '10 MB'), 400, 'MiB');
  }

  await writeFiles(workspace, { 'page.md': dataTable(SIZES['10 MB']) });
  yield atMost('Peak in a publish of one 10 MB table', await publishMiB(), 400, 'MiB');

  await writeFiles(workspace, illustratedPage());
  const rounds = await inFreshProcess('residentMiB', { workspace }, 6, 'preview', { path: 'page.md' });
  const [before, after] = [rounds[1], rounds[5]];
  yield {
    name: 'During the sixth 1,000 previews',
    ours: amount(after, 'MiB'),
    peer: `${amount(before, 'MiB')}, the second 1,000`,
    target: 'no growth, within 5%',
    met: after <= before * NOISE,
  };
}
