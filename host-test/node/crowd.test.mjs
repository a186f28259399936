import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeCli } from '../support/cli.mjs';
import { startSite } from '../support/site.mjs';

test('eight processes publish 25 artifacts each, and all 200 are in the manifest and the registry', async (t) => {
  const { github, config, env, commitCount } = await startSite(t);
  const cli = makeCli({ config, env });
  const before = await commitCount();
  async function writer(name) {
    const ids = [];
    for (let number = 0; number < 25; number += 1) {
      const { id, error } = await cli.call(
        'artifact_publish',
        { content: `# Page ${name} ${number}` },
        '--yes',
      );
      assert.equal(error, undefined);
      ids.push(id);
    }
    return ids;
  }
  const ids = (await Promise.all([...'abcdefgh'].map(writer))).flat().toSorted();

  const idsIn = (json) => Object.keys(JSON.parse(json).artifacts).toSorted();
  assert.deepEqual(idsIn(await github.repo().read('gh-pages', '.dsh-artifacts.json')), ids);
  assert.deepEqual(idsIn(readFileSync(join(cli.home, 'gh-pages-artifacts', 'registry.json'))), ids);
  assert.equal((await commitCount()) - before, 200);
});
