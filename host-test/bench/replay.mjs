/**
 * A replay of the requests that dsh-gh-pages-artifacts 0.1.1 makes for a first publish with `owner`
 * set, each after the one before. It is not that plugin, and renders and screens nothing.
 */
import assert from 'node:assert/strict';

const MANIFEST = '.dsh-artifacts.json';

export async function replayPublish(github, id, files) {
  let requests = 0;
  async function send(method, path, body) {
    requests += 1;
    const reply = await fetch(`${github.apiUrl}/repos/${github.repository}${path}`, {
      method,
      headers: { authorization: `Bearer ${github.token}` },
      ...(body && { body: JSON.stringify(body) }),
    });
    assert.ok(reply.ok, `${method} ${path}: ${reply.status}`);
    return reply.json();
  }

  async function readBranch() {
    const { object } = await send('GET', '/git/ref/heads/gh-pages');
    const commit = await send('GET', `/git/commits/${object.sha}`);
    const { tree } = await send('GET', `/git/trees/${commit.tree.sha}`);
    const { content } = await send('GET', `/git/blobs/${tree.find(({ path }) => path === MANIFEST).sha}`);
    return { commit, manifest: Buffer.from(content, 'base64').toString() };
  }

  await send('GET', '');
  await send('GET', '/pages');
  await readBranch();
  // The approval prompt comes here.
  const { commit, manifest } = await readBranch();
  const entries = [{ path: MANIFEST, content: manifest }];
  for (const [name, content] of Object.entries(files)) {
    const path = `${id}/${name}`;
    if (typeof content === 'string') entries.push({ path, content });
    else
      entries.push({
        path,
        sha: (await send('POST', '/git/blobs', { content: content.toString('base64'), encoding: 'base64' }))
          .sha,
      });
  }
  const tree = await send('POST', '/git/trees', {
    base_tree: commit.tree.sha,
    tree: entries.map((entry) => ({ mode: '100644', type: 'blob', ...entry })),
  });
  const { sha } = await send('POST', '/git/commits', {
    message: `Publish ${id}`,
    tree: tree.sha,
    parents: [commit.sha],
  });
  await send('PATCH', '/git/refs/heads/gh-pages', { sha });
  return requests;
}
