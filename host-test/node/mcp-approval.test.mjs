/** Who may approve a change through MCP, and what the model is told when nobody did. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ALLOW, assertFailed, connect as connectOnce, inEachEra } from '../support/mcp.mjs';
import { writeFiles } from '../support/paths.mjs';
import { startCli, textAt } from '../support/site.mjs';

const REPORT = { 'report.md': '# Report\n\nFirst words.' };
const LEAK = `Token: ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
const EMPTY = { action: 'accept', content: {} };

inEachEra((connect, era) => {
  test('publishes the very plan that the user approved, with progress', async (t) => {
    const { cli } = await startCli(t, REPORT);
    const questions = [];
    async function answer({ message }) {
      questions.push(message);
      await writeFiles(cli.workspace, { 'report.md': 'Changed meanwhile.' });
      return ALLOW;
    }
    const { call } = await connect(t, cli, { answer });
    const steps = [];
    const onprogress = ({ message }) => steps.push(message);
    const { structuredContent, content } = await call(
      'artifact_publish',
      { path: 'report.md' },
      { onprogress },
    );
    const { url, id } = structuredContent;
    assert.deepEqual(
      [questions.length, questions[0].includes(url), content[0].text.includes(url)],
      [1, true, true],
    );
    assert.match(await textAt(url), /First words/);
    assert.match(steps.join(), /Committing to/);

    assert.equal((await call('artifact_list', {})).structuredContent.artifacts[0].id, id);
    assert.equal((await call('artifact_delete', { id })).structuredContent.deleted, true);
  });

  test('tells a refusal from a question that nobody answered, and changes nothing for either', async (t) => {
    const { cli, site } = await startCli(t, REPORT);
    const id = await cli.publish('report.md');
    const commits = await site.commitCount();
    const refused = /The user did not approve.*approval-refused/;
    const unanswered = /nobody answered.*approval-unavailable[^]*a mode that asks.*--yes/;
    const unticked = () => ({ action: 'accept', content: { allow: false } });
    const failing = () => Promise.reject(new Error('No window'));
    for (const [client, expected] of [
      [{ answer: () => ({ action: 'decline' }) }, refused],
      [{ answer: unticked, name: 'codex-mcp-client' }, refused],
      [{}, /approval-unavailable[^]*no elicitation.*--yes/],
      [{ answer: () => EMPTY }, unanswered],
      // As "claude -p" and "codex exec" answer, and then Codex in full access.
      [{ answer: () => ({ action: 'cancel' }) }, unanswered],
      [{ answer: () => ({ action: 'decline' }), name: 'codex-mcp-client' }, unanswered],
      // From 2026, a client's own failure never reaches the server.
      ...(era === '2025' ? [[{ answer: failing }, unanswered]] : []),
    ]) {
      const { call } = await connect(t, cli, client);
      assertFailed(await call('artifact_publish', { content: 'New' }), expected);
      assertFailed(await call('artifact_delete', { id }), expected);
    }
    assert.equal(await site.commitCount(), commits);

    const { call } = await connect(t, cli, { flags: ['--yes'], answer: () => ({ action: 'cancel' }) });
    assert.equal((await call('artifact_publish', { content: 'New' })).structuredContent.created, true);
  });

  test('is asked on one line, with a box that starts unticked', async (t) => {
    const { cli } = await startCli(t);
    let asked;
    const { call } = await connect(t, cli, { answer: (params) => ((asked = params), ALLOW) });
    await call('artifact_publish', { content: 'New' });
    assert.match(asked.message, /^Anyone can read the page.*Commits to gh-pages of \S+$/);
    assert.equal(asked.requestedSchema.properties.allow.default, false);
  });

  test('needs a person, and not --yes, to allow a possible secret', async (t) => {
    const { cli } = await startCli(t);
    const publish = async (answer) =>
      (await connect(t, cli, { flags: ['--yes'], answer })).call('artifact_publish', { content: LEAK });
    assertFailed(await publish(undefined), /secret-found/);
    assertFailed(await publish(() => EMPTY), /secret-found/);
    assert.equal((await publish(() => ALLOW)).structuredContent.created, true);
  });

  test('gets nothing published by a yes that comes after cancelling', async (t) => {
    const { cli, site } = await startCli(t, REPORT);
    const commits = await site.commitCount();
    const cancellation = new AbortController();
    const answer = () => (cancellation.abort(), ALLOW);
    const { call } = await connect(t, cli, { answer });
    await assert.rejects(call('artifact_publish', { path: 'report.md' }, { signal: cancellation.signal }));
    assert.equal((await call('artifact_list', {})).structuredContent.total, 0);
    assert.equal(await site.commitCount(), commits);
  });
});

test('approval that is turned off on DSH’s settings page stays on for MCP and the terminal', async (t) => {
  const { cli } = await startCli(t, REPORT);
  await cli.ok('call', 'pages_settings', '{"save": {"approval": "off"}}', '--yes');
  await cli.fails(3, 'publish', 'report.md');
  const { call } = await connectOnce(t, cli);
  assertFailed(await call('artifact_publish', { path: 'report.md' }), /approval-unavailable/);
});
