/** The MCP door: the agents' tools and the skills, over standard input and output. */
import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { type Config, Engine } from '../engine/engine.ts';
import { version } from '../package.ts';
import { viaNodeHttp } from '../system/transports.ts';
import { Calls, type Permissions } from './calls.ts';
import { describeTool, instructions, serveSkills, withReader } from './catalog.ts';
import { Conversations } from './conversation.ts';

const GIT_ROW = 'git-workbench';
/** Room for the largest page as `content`, escaped. */
const MOST_MESSAGE_BYTES = 128 << 20;

export interface Options extends Permissions {
  config: Config;
  git: boolean;
}

/** Resolves once the client has gone and every call has ended. */
export async function serve({ config, git, ...permissions }: Options): Promise<void> {
  const engine = new Engine({ transport: viaNodeHttp });
  const catalog = await engine.describe(config, { door: 'agent', remote: false, subagent: false });
  const tools = catalog.tools
    .filter(({ forAgents, row }) => forAgents && (git || row !== GIT_ROW))
    .flatMap(withReader);
  const calls = new Calls(engine, config, permissions);

  function connect(): Server {
    const server = new Server(
      { name: 'dsh-pages', version: version() },
      { capabilities: { tools: {}, prompts: {}, resources: {} }, instructions: instructions(catalog) },
    );
    const conversations = new Conversations(server);
    server.setRequestHandler('tools/list', () => ({ tools: tools.map(describeTool) }));
    server.setRequestHandler('tools/call', ({ params }, context) => {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool)
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${params.name}".`);
      return conversations.take(params, context, (client) => calls.run(tool, params.arguments ?? {}, client));
    });
    serveSkills(server, catalog.skills);
    return server;
  }

  const transport = new StdioServerTransport(undefined, undefined, { maxBufferSize: MOST_MESSAGE_BYTES });
  const connection = serveStdio(connect, {
    transport,
    onerror: ({ message }) => console.error(`dsh-pages: ${message}`),
  });
  await new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.once('SIGINT', resolve).once('SIGTERM', resolve);
  });
  await connection.close();
  await engine.close();
}
