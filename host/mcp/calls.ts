/** Runs one tool for an MCP client: its workspace, its approvals and its result. */
import { dirname, isAbsolute, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type CallToolResult, inputRequired } from '@modelcontextprotocol/server';
import { type Approver, consentingInAdvance } from '../engine/door.ts';
import type { Config, Engine } from '../engine/engine.ts';
import { ToolError } from '../errors.ts';
import { localFiles } from '../system/files.ts';
import { dshHome } from '../system/home.ts';
import { localSecrets } from '../system/secrets.ts';
import type { Tools } from '../world.ts';
import type { Client } from './conversation.ts';

const CANNOT_ASK =
  'This MCP client cannot ask the user: it has no elicitation. The user can add --yes to "dsh-pages mcp" in the client\'s settings, which approves in advance, or run dsh-pages in a terminal.';

export interface Permissions {
  yes: boolean;
  /** The workspace, whatever the client's roots. */
  root: string | undefined;
}

export class Calls {
  readonly #engine: Engine;
  readonly #config: Config;
  readonly #permissions: Permissions;

  constructor(engine: Engine, config: Config, permissions: Permissions) {
    this.#engine = engine;
    this.#config = config;
    this.#permissions = permissions;
  }

  async run(tool: Tools.Tool, args: Record<string, unknown>, client: Client): Promise<CallToolResult> {
    const { yes, root } = this.#permissions;
    const home = dshHome();
    const ask = elicitation(client);
    try {
      const workspace = root ?? (await workspaceOf(client, args));
      const { value, text } = await this.#engine.call(tool.name, JSON.stringify(args), this.#config, {
        caller: { door: 'agent', workspace, subagent: false },
        home,
        files: localFiles,
        secrets: localSecrets(home, workspace ?? process.cwd()),
        ask: yes ? consentingInAdvance(ask) : ask,
        progress: client.progress,
        signal: client.signal,
      });
      return { content: [{ type: 'text', text }], structuredContent: value };
    } catch (thrown) {
      const { code, message, hint } = ToolError.from(thrown);
      const next = code === 'approval-unavailable' && !yes && !canElicit(client) ? CANNOT_ASK : hint;
      return { content: [{ type: 'text', text: `${message} [${code}]\n${next}` }], isError: true };
    }
  }
}

/** The root that holds the absolute path which the call names, else the first, else the current folder. */
async function workspaceOf(client: Client, args: Record<string, unknown>): Promise<string | undefined> {
  const roots = (await client.roots()).flatMap(localFolder);
  const named = firstPath(args);
  const holds = (root: string) =>
    named !== undefined &&
    isAbsolute(named) &&
    `${named}${sep}`.startsWith(root.endsWith(sep) ? root : root + sep);
  // Desktop apps start their servers in the root of the disk, which nobody means as a workspace.
  const current = process.cwd() === dirname(process.cwd()) ? undefined : process.cwd();
  return roots.find(holds) ?? roots[0] ?? current;
}

/** A root may be on another machine. */
function localFolder(uri: string): string[] {
  try {
    return [fileURLToPath(uri)];
  } catch {
    return [];
  }
}

/** The page's path, else that of its first asset. A model may give a blank for what it does not mean. */
function firstPath({ file, path, assets }: Record<string, unknown>): string | undefined {
  const ofAssets = Array.isArray(assets) ? assets.map((asset: { path?: unknown } | null) => asset?.path) : [];
  return [file, path, ...ofAssets].find((each): each is string => typeof each === 'string' && each !== '');
}

/** A client that names no mode has forms. */
function canElicit({ capabilities: { elicitation: modes } }: Client): boolean {
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

function elicitation(client: Client): Approver {
  return async (message, personOnly) => {
    if (!canElicit(client)) return 'unavailable';
    // Some clients accept an empty form by themselves, so what only a person may allow has a box to tick.
    const box = { allow: { type: 'boolean', title: 'Allow it', default: false } } as const;
    const requestedSchema = { type: 'object', properties: personOnly ? box : {} } as const;
    const answer = await client.ask(inputRequired.elicit({ message, requestedSchema }));
    if (answer.kind !== 'elicit') return 'unavailable';
    return answer.action === 'accept' && (!personOnly || answer.content?.['allow'] === true)
      ? 'allowed'
      : 'refused';
  };
}
