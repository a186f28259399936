// Our own REST requests, and the simulator's replies to them, against GitHub's OpenAPI description.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { makeCli } from '../support/cli.mjs';
import { checkAgainstOpenApi } from '../support/openapi.mjs';
import { writeFiles } from '../support/paths.mjs';
import { startSite } from '../support/site.mjs';

test('every REST request of the Pages tools fits the description', async (t) => {
  const { github, options, env } = await startSite(t, { empty: true });
  const commitAuthor = { name: 'Pages Bot', email: 'bot@example.com' };
  const cli = makeCli({ config: { 'gh-pages-artifacts': { ...options, commitAuthor } }, env });
  const deep = 'a/b/c/d/e/f/g/h.png';
  await writeFiles(cli.workspace, { 'page.md': `# Page\n\n![](${deep})`, [deep]: randomBytes(100) });
  await github.control('createRepo', { repo: `${github.user}/dsh-artifacts` });

  for (const [tool, args] of [
    ['setup', {}],
    ['artifact_publish', { slug: 'page', path: 'page.md' }],
    ['artifact_publish', { id: 'page', content: '# Changed', removeAssets: [deep] }],
    ['artifact_history', { id: 'page', action: 'restore', rev: 1 }],
    ['artifact_status', { id: 'page' }],
    ['artifact_delete', { id: 'page' }],
    ['artifact_repository', { action: 'set_strategy', strategy: 'per-artifact' }],
    ['artifact_publish', { path: 'page.md', slug: 'own' }],
    ['setup', { repo: 'other' }],
  ]) {
    assert.equal((await cli.call(tool, args, '--yes')).error, undefined, tool);
  }

  const exchanges = (await github.log()).filter(({ path }) => path !== '/graphql');
  const kinds = new Set(
    exchanges.map(({ method, path }) => `${method} ${path.split('/').slice(4, 6).join('/')}`),
  );
  for (const kind of [
    'PUT contents/README.md',
    'POST git/blobs',
    'GET git/blobs',
    'GET git/trees',
    'PATCH git/refs',
    'PUT pages',
    'POST pages/builds',
    'PUT topics',
  ]) {
    assert.ok(kinds.has(kind), `${kind} was not exercised: ${[...kinds].join(', ')}`);
  }
  assert.deepEqual(checkAgainstOpenApi(exchanges), []);
});
