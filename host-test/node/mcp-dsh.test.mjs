/** The MCP door, with the MCP client of real DSH, which has neither elicitation nor roots. */
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startDsh } from '../support/dsh.mjs';
import { startCli, textAt } from '../support/site.mjs';

test('DSH publishes through a server that has --yes, and is told the fix by one that has not', async (t) => {
  const { cli, site } = await startCli(t, { 'report.md': '# Report\n\nFirst words.' });
  const server = (serverName, ...flags) => ({
    id: serverName,
    name: '@deepseek-ai/dsh-mcp-client',
    config: {
      transport: 'stdio',
      serverName,
      command: process.execPath,
      args: cli.commandLine(['mcp', '--root', cli.workspace, ...flags]),
      env: cli.options.env,
    },
  });
  const patch = [{ insert: [server('pages', '--yes'), server('asking')] }];
  const dsh = await startDsh(t, { options: site.options, patch });

  assert.match(
    await dsh.call('mcp__asking__artifact_publish', { path: 'report.md' }),
    /no elicitation.*--yes/,
  );
  const [url] = /http:\S+\//.exec(await dsh.call('mcp__pages__artifact_publish', { path: 'report.md' }));
  assert.match(await textAt(url), /First words/);
  assert.ok((await dsh.call('mcp__pages__artifact_list', {})).includes(url));
  await dsh.finish();
});
