/** The official SDK's client, which checks each result against its output schema. */
import assert from 'node:assert/strict';
import { describe } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const ERAS = { 2025: 'legacy', 2026: { pin: '2026-07-28' } };

export const ALLOW = { action: 'accept', content: { allow: true } };

/**
 * Starts a server as `{ command, args, cwd, env }` say. `answer` takes each elicitation; without it the
 * client has none. `roots` is a list of folders, or a function that answers `roots/list`.
 */
export async function startClient(t, launch, { name = 'test', mode = 'legacy', answer, roots } = {}) {
  const capabilities = { ...(answer && { elicitation: { form: {} } }), ...(roots && { roots: {} }) };
  const client = new Client({ name, version: '1' }, { capabilities, versionNegotiation: { mode } });
  if (answer) client.setRequestHandler('elicitation/create', ({ params }) => answer(params));
  const listed = () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) });
  if (roots) client.setRequestHandler('roots/list', Array.isArray(roots) ? listed : roots);
  await client.connect(new StdioClientTransport(launch));
  t.after(() => client.close());
  const { tools } = await client.listTools();
  const call = (tool, args, options) => client.callTool({ name: tool, arguments: args }, options);
  return { client, call, tools: new Map(tools.map((tool) => [tool.name, tool])) };
}

/** Serves from a `makeCli`, with `flags` after "mcp". */
export function connect(t, cli, { flags = [], ...behaviour } = {}) {
  const launch = { command: process.execPath, args: cli.commandLine(['mcp', ...flags]), ...cli.options };
  return startClient(t, launch, behaviour);
}

/** Declares the same tests for each protocol, with a `connect` that speaks it. */
export function inEachEra(declare) {
  for (const [era, mode] of Object.entries(ERAS)) {
    describe(`a client of ${era}`, () =>
      declare((t, cli, options) => connect(t, cli, { ...options, mode }), era));
  }
}

/** A failure must be whole in both the text and the structured content. */
export function assertFailed({ isError, content: [{ text }], structuredContent }, expected) {
  assert.equal(isError, true, text);
  assert.match(text, expected);
  const { code, message, hint } = structuredContent.error;
  assert.equal(text, `${message} [${code}]\n${hint}`);
}
