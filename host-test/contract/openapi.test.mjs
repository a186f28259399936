import assert from 'node:assert/strict';
import { test } from 'node:test';

import { checkAgainstOpenApi, operationOf } from '../support/openapi.mjs';
import { startGitHub } from '../support/simulator.mjs';

const REPO = '/repos/octocat/site';
const entry = (path, fields) => ({ path, mode: '100644', type: 'blob', ...fields });

async function start(t, options) {
  const github = await startGitHub(options);
  t.after(github.stop);
  async function call(status, request, body, headers) {
    const [method, path] = request.split(' ');
    const response = await fetch(github.apiUrl + path, {
      method,
      headers: { authorization: `Bearer ${github.token}`, ...headers },
      redirect: 'manual',
      ...(body && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    assert.equal(response.status, status, `${request}: ${text}`);
    return text.startsWith('{') ? JSON.parse(text) : text;
  }
  return { github, call };
}

for (const enterprise of [false, true]) {
  test(`every simulated operation answers as described${enterprise ? ', on Enterprise Server' : ''}`, async (t) => {
    const { github, call } = await start(t, { enterprise });
    await github.control('addOrg', { login: 'team', members: { octocat: 'admin' } });
    // So that there is a site left to create.
    await github.configure({ autoEnablePages: false });
    await call(200, 'GET /user');
    await call(200, 'GET /users/team');
    await call(201, 'POST /orgs/team/repos', { name: 'site', private: true });
    await call(201, 'POST /user/repos', { name: 'site', auto_init: true, homepage: 'https://example.com' });
    await call(200, 'GET /user/repos?per_page=2&sort=created');
    await call(200, `GET ${REPO}`);
    await call(200, `PUT ${REPO}/topics`, { names: ['pages'] });
    await call(200, `GET ${REPO}/topics`);

    const { content } = await call(201, `PUT ${REPO}/contents/a/b%20c.txt`, {
      message: 'Add',
      content: 'YQ==',
    });
    await call(200, `PUT ${REPO}/contents/a/b%20c.txt`, {
      message: 'Edit',
      content: 'Yg==',
      sha: content.sha,
    });
    await call(200, `GET ${REPO}/contents/a/b%20c.txt?ref=main`);
    await call(200, `GET ${REPO}/contents/a`);
    await call(200, `GET ${REPO}/contents/README.md`, undefined, {
      accept: 'application/vnd.github.raw+json',
    });
    const { commit: head } = await call(200, `GET ${REPO}/branches/main`);

    const blob = await call(201, `POST ${REPO}/git/blobs`, { content: 'AP8=', encoding: 'base64' });
    await call(200, `GET ${REPO}/git/blobs/${blob.sha}`);
    const tree = await call(201, `POST ${REPO}/git/trees`, {
      base_tree: head.commit.tree.sha,
      tree: [
        entry('docs/x', { sha: blob.sha }),
        entry('y', { content: 'y' }),
        entry('README.md', { sha: null }),
      ],
    });
    await call(200, `GET ${REPO}/git/trees/${tree.sha}?recursive=1`);
    const author = { name: 'Writer', email: 'writer@example.com', date: '2024-01-02T03:04:05Z' };
    const commit = await call(201, `POST ${REPO}/git/commits`, {
      message: 'm',
      tree: tree.sha,
      parents: [head.sha],
      author,
    });
    assert.deepEqual((await call(200, `GET ${REPO}/git/commits/${commit.sha}`)).author, author);
    await call(201, `POST ${REPO}/git/refs`, { ref: 'refs/heads/gh-pages', sha: head.sha });
    await call(200, `PATCH ${REPO}/git/refs/heads/gh-pages`, { sha: commit.sha, force: false });
    await call(200, `GET ${REPO}/git/ref/heads/gh-pages`);
    await call(200, `GET ${REPO}/git/matching-refs/heads`);

    await call(201, `POST ${REPO}/pages`, { source: { branch: 'gh-pages', path: '/docs' } });
    await call(204, `PUT ${REPO}/pages`, { cname: 'pages.test' });
    await call(200, `GET ${REPO}/pages`);
    await call(201, `POST ${REPO}/pages/builds`);
    await call(200, `GET ${REPO}/pages/builds/latest`);
    await call(204, `DELETE ${REPO}/git/refs/heads/gh-pages`);

    const { id } = await call(200, `PATCH ${REPO}`, { name: 'renamed', description: 'Pages' });
    await call(301, `GET ${REPO}`);
    await call(307, `PATCH ${REPO}`, { description: '' });
    await call(200, `GET /repositories/${id}/branches/main`);

    const log = await github.log();
    assert.deepEqual(checkAgainstOpenApi(log), []);
    assert.equal(new Set(log.map((exchange) => operationOf(exchange).name)).size, 28);
  });
}

test('refusals are as described', async (t) => {
  const { github, call } = await start(t);
  const absent = '0'.repeat(40);
  await call(401, 'GET /user', undefined, { authorization: 'Bearer wrong' });
  await call(404, `GET ${REPO}`);
  await call(201, 'POST /user/repos', { name: 'site' });
  await call(422, 'POST /user/repos', { name: 'site' });
  await call(409, `POST ${REPO}/git/blobs`, { content: '' });
  await call(409, `GET ${REPO}/git/ref/heads/main`);
  await call(404, `GET ${REPO}/branches/main`);
  await call(404, `GET ${REPO}/pages`);
  await call(422, `POST ${REPO}/pages`, { source: { branch: 'gh-pages' } });
  await call(422, `PUT ${REPO}/topics`, { names: ['Not Valid'] });
  await github.repo('octocat/site').commit('main', 'First', { a: 'a' });
  await call(409, `PUT ${REPO}/contents/a`, { message: 'm', content: '', sha: absent });
  await call(422, `POST ${REPO}/git/trees`, { tree: [entry('none', { sha: null })] });
  await call(422, `POST ${REPO}/git/commits`, { message: 'm', tree: absent });
  await call(422, `POST ${REPO}/git/refs`, { ref: 'refs/heads/b', sha: absent });
  await call(422, `PATCH ${REPO}/git/refs/heads/main`, { sha: absent });
  await call(422, `PATCH ${REPO}`, { default_branch: 'none' });
  await call(409, 'POST /repos/octocat/dsh-artifacts/pages', { source: { branch: 'gh-pages' } });
  assert.deepEqual(checkAgainstOpenApi(await github.log()), []);
});

test('the check finds what is wrong', () => {
  const headers = { 'user-agent': 'test', 'content-type': 'application/json' };
  const blob = { method: 'POST', path: `${REPO}/git/blobs`, query: '', headers, body: '{"content":""}' };
  const cases = [
    [{ path: `${REPO}/git/blob` }, /no such operation/],
    [{ headers: {} }, /no User-Agent/],
    [{ query: 'force=1' }, /unknown query parameter force/],
    [{ body: '{}' }, /request body: .*content/],
    [{ body: '{"content":"","encodng":"base64"}' }, /unknown request field encodng/],
    [{ response: { status: 201, headers, body: '{"url":""}' } }, /reply 201: .*sha/],
    [{ response: { status: 200, headers, body: '{}' } }, /status 200 is not described/],
  ];
  assert.deepEqual(checkAgainstOpenApi([blob]), []);
  for (const [change, problem] of cases)
    assert.match(checkAgainstOpenApi([{ ...blob, ...change }]).join(), problem);
});
