import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';

import { Octokit } from 'octokit';

import { checkAgainstOpenApi } from '../support/openapi.mjs';
import { startGitHub } from '../support/simulator.mjs';

const COMMIT =
  'mutation($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) { commit { oid } } }';

async function start(t, options, throttle = { enabled: false }) {
  const github = await startGitHub(options);
  t.after(github.stop);
  return { github, octokit: new Octokit({ auth: github.token, baseUrl: github.apiUrl, throttle }) };
}

for (const enterprise of [false, true]) {
  test(`Octokit publishes a page from nothing${enterprise ? ', on Enterprise Server' : ''}`, async (t) => {
    const { github, octokit } = await start(t, { empty: true, enterprise });
    const { git, repos, users } = octokit.rest;
    const at = { owner: (await users.getAuthenticated()).data.login, repo: 'site' };
    await repos.createForAuthenticatedUser({ name: 'site', auto_init: true });
    const tree = await git.createTree({
      ...at,
      tree: [{ path: 'index.html', mode: '100644', content: 'first' }],
    });
    const commit = await git.createCommit({ ...at, message: 'Start', tree: tree.data.sha });
    await git.createRef({ ...at, ref: 'refs/heads/gh-pages', sha: commit.data.sha });
    await assert.rejects(repos.createPagesSite({ ...at, source: { branch: 'gh-pages' } }), { status: 409 });
    const site = await repos.getPages(at);
    assert.equal(await (await fetch(site.data.html_url)).text(), 'first');

    const input = {
      branch: { repositoryNameWithOwner: 'octocat/site', branchName: 'gh-pages' },
      expectedHeadOid: commit.data.sha,
      message: { headline: 'Update' },
      fileChanges: { additions: [{ path: 'index.html', contents: btoa('second') }] },
    };
    const { oid } = (await octokit.graphql(COMMIT, { input })).createCommitOnBranch.commit;
    await assert.rejects(octokit.graphql(COMMIT, { input }), ({ errors }) => errors[0].type === 'STALE_DATA');
    assert.equal((await repos.getLatestPagesBuild(at)).data.commit, oid);
    assert.equal(await (await fetch(site.data.html_url)).text(), 'second');

    await repos.update({ ...at, name: 'renamed' });
    assert.equal((await git.getRef({ ...at, ref: 'heads/gh-pages' })).data.object.sha, oid);
    assert.deepEqual(checkAgainstOpenApi(await github.log()), []);
  });
}

test('Octokit pages through both APIs', async (t) => {
  const { github, octokit } = await start(t, { empty: true });
  const names = ['a', 'b', 'c', 'd', 'e'];
  await Promise.all(names.map((name) => github.control('createRepo', { repo: `octocat/${name}` })));
  const listed = await octokit.paginate('GET /user/repos', { per_page: 2 });
  assert.deepEqual(
    listed.map(({ name }) => name),
    names,
  );
  const { viewer } = await octokit.graphql.paginate(`query($cursor: String) { viewer {
    repositories(first: 2, after: $cursor, orderBy: {field: NAME, direction: ASC}) {
      nodes { name } pageInfo { hasNextPage endCursor } } } }`);
  assert.deepEqual(
    viewer.repositories.nodes.map(({ name }) => name),
    names,
  );
  assert.equal((await github.log()).length, 6);
});

test("Octokit's throttling tells the two kinds of rate limit apart", async (t) => {
  const seen = [];
  const { github, octokit } = await start(t, undefined, {
    onRateLimit: () => void seen.push('primary'),
    onSecondaryRateLimit: (seconds) => void seen.push(`secondary ${seconds}`),
  });
  const once = { request: { retries: 0 } };
  await github.inject({ effect: { rateLimit: { kind: 'primary', status: 403, resetIn: 5 } } });
  await assert.rejects(octokit.request('GET /user', once), { status: 403 });
  await github.inject({ effect: { rateLimit: { kind: 'secondary', status: 403, retryAfter: 7 } } });
  await assert.rejects(octokit.request('GET /user', once), { status: 403 });
  assert.deepEqual(seen, ['primary', 'secondary 7']);
});

test('the control API sets up, injects faults, counts waves and cleans up', async (t) => {
  const { github, octokit } = await start(t);
  const repo = github.repo();
  await repo.commit('gh-pages', 'Bytes', { 'a.bin': Uint8Array.of(0, 255), '.nojekyll': null });
  assert.deepEqual(await repo.read('gh-pages', 'a.bin'), Buffer.of(0, 255));
  await assert.rejects(github.configure({ misspelt: true }), /unknown field `misspelt`/);

  const after = [{ command: 'rival', repo: github.repository, branch: 'gh-pages' }];
  const fault = await github.inject({ effect: 'pass', path: '/user', only: 'reads', nth: 3, after });
  const user = () => octokit.request('GET /user');
  const { waves, exchanges } = await github.record(() => Promise.all([user(), user()]).then(user));
  assert.deepEqual([waves, exchanges.length, await fault.hits()], [2, 3, 1]);
  assert.deepEqual(await repo.files('gh-pages'), ['a.bin', 'rival-1.txt']);

  const { path } = await repo.describe();
  assert.ok(existsSync(path));
  await github.stop();
  assert.ok(!existsSync(path));
});
