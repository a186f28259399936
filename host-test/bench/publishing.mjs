/** Publishing on GitHub Pages, beside other ways to do it, with 100 ms of latency on each request. */
import assert from 'node:assert/strict';
import ghPages from 'gh-pages';
import { scratchFolder, writeFiles } from '../support/paths.mjs';
import { illustratedPage, images } from './documents.mjs';
import { inFreshProcess } from './fresh.mjs';
import { faster, inTurns, timed } from './measure.mjs';
import { withMarked } from './peers.mjs';
import { replayPublish } from './replay.mjs';
import { startEngine, startUnlimitedSite } from './rig.mjs';
import { fillSite } from './sites.mjs';

const LATENCY_MS = 100;
const PAGE = { path: 'page.md' };

export const TITLE = 'Publishing';

export default async function* publishing(t) {
  yield* besideReplay(t, 'A 10 KB page', 0, 5);
  yield* besideReplay(t, 'A page with 10 images of 50 KB', 10, 8);
  yield besideGhPages(t);
}

/** What a client that renders for itself would upload. */
function rendered({ 'page.md': source, ...pictures }) {
  return { 'source.md': source, 'index.html': withMarked(source), ...pictures };
}

async function* besideReplay(t, name, imageCount, target) {
  const { github, config, env } = await startUnlimitedSite(t);
  const files = illustratedPage(images(imageCount, 50_000));
  const setup = { config, env, workspace: await writeFiles(scratchFolder(), files) };
  const engine = startEngine(t, setup);
  await engine.call('artifact_publish', PAGE);
  await github.setLatency(LATENCY_MS);

  const upload = rendered(files);
  const [warm, first, replay] = await inTurns(
    { runs: 3 },
    () => timed(() => engine.call('artifact_publish', PAGE)),
    () => inFreshProcess('firstCallMs', setup, 'artifact_publish', PAGE),
    (run) =>
      timed(async () => assert.equal(await replayPublish(github, `replay-${run}`, upload), 13 + imageCount)),
  );
  yield faster(name, warm, ['replay', replay], target);
  yield faster(`${name}, first call of a process`, first, ['replay', replay]);
}

async function besideGhPages(t) {
  const { github, config, env } = await startUnlimitedSite(t);
  await fillSite(github, 1000);
  const files = illustratedPage();
  const engine = startEngine(t, { config, env, workspace: await writeFiles(scratchFolder(), files) });
  await engine.call('artifact_list', {});
  await github.setLatency(LATENCY_MS);

  // With the token in a header git needs no challenge, which saves it a round trip each time.
  Object.assign(process.env, {
    CACHE_DIR: scratchFolder(),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'http.extraHeader',
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`${github.user}:${github.token}`)}`,
  });
  t.after(() => delete process.env.GIT_CONFIG_COUNT);
  const built = await writeFiles(scratchFolder(), rendered(files));
  const options = {
    repo: `${github.apiUrl}/${github.repository}.git`,
    add: true,
    user: { name: github.user, email: 'bench@example.com' },
  };

  // The warm-up gives gh-pages its clone.
  const [ours, theirs] = await inTurns(
    { runs: 3, warmUps: 1 },
    () => timed(() => engine.call('artifact_publish', PAGE)),
    (run) => timed(() => ghPages.publish(built, { ...options, dest: `pushed-${run}` })),
  );
  assert.ok(await github.repo().read('gh-pages', 'pushed-3/index.html'));
  return faster('A page into a site of 1,000 artifacts', ours, ['npm gh-pages', theirs], 2);
}
