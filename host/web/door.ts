/** The panels' front door. DSH has checked that a request comes from its own page; this checks the rest. */
import { realpath } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import type { Context } from '../dsh/context.ts';
import { isRemote, servicesOf } from '../dsh/door.ts';
import type { Plugin } from '../dsh/plugin.ts';
import type { Door } from '../engine/door.ts';
import { messageOf, ToolError } from '../errors.ts';
import type { Activity, CallRequest, PanelReply, PanelRequest } from './protocol.ts';
import { Relay } from './relay.ts';

/** The result of the component's `panel_rules`, and the tools of the rows that are loaded. */
interface Rules {
  maxRequestBytes: number;
  allowedRoots: string[];
  tokenName?: string;
  tools: Set<string>;
}

export class PanelDoor {
  readonly #ctx: Context;
  readonly #plugin: Plugin;
  readonly #relay = new Relay();
  #known: { config: string; rules: Rules } | undefined;

  constructor(ctx: Context, plugin: Plugin) {
    this.#ctx = ctx;
    this.#plugin = plugin;
  }

  async handle(body: string): Promise<PanelReply> {
    try {
      const request = parse(body);
      // Every page asks this as it opens, so it is answered from the catalog on disk.
      if (request.op === 'activity') return { value: await this.#activity() };

      const rules = await this.#rules();
      if (Buffer.byteLength(body) > rules.maxRequestBytes) throw tooLarge(rules.maxRequestBytes);
      if (request.op === 'resume') return await this.#relay.resume(request.call, request.allowed === true);
      if (request.op === 'token') return { value: await this.#storeToken(request.value, rules) };
      return await this.#call(request, rules);
    } catch (thrown) {
      return { error: ToolError.from(thrown).toJSON() };
    }
  }

  close(): void {
    this.#relay.close();
  }

  async #activity(): Promise<Activity> {
    const { tools } = await this.#plugin.describe(this.#caller());
    const rows = Object.keys(this.#plugin.config()).filter((id) => tools.some(({ row }) => row === id));
    const { finished, progress } = this.#plugin.agentCalls;
    return { rows, finished, progress: Object.fromEntries(progress) };
  }

  #caller(workspace?: string): Door['caller'] {
    return { door: 'panel', workspace, remote: isRemote(this.#ctx), subagent: false };
  }

  async #call({ tool, args, workspace }: CallRequest, rules: Rules): Promise<PanelReply> {
    if (!rules.tools.has(tool)) {
      throw new ToolError({
        code: 'unknown-tool',
        message: 'That part of dsh-pages is turned off.',
        hint: 'Enable its row in the profile, and reload this page.',
      });
    }
    const caller = this.#caller(workspace === undefined ? undefined : await this.#admit(workspace, rules));
    return this.#relay.start((person) => this.#run(tool, args, caller, person));
  }

  async #run(
    tool: string,
    args: unknown,
    caller: Door['caller'],
    person: Pick<Door, 'ask' | 'progress'>,
  ): Promise<unknown> {
    const door: Door = {
      ...servicesOf(this.#ctx),
      ...person,
      caller,
    };
    return (await this.#plugin.callThrough(door, tool, args)).value;
  }

  async #rules(): Promise<Rules> {
    const config = JSON.stringify(this.#plugin.config());
    if (this.#known?.config === config) return this.#known.rules;
    const limits = await this.#run('panel_rules', {}, this.#caller(), { ask: async () => 'unavailable' });
    const loaded = (await this.#plugin.describe()).tools.filter(({ row }) => this.#plugin.hasRow(row));
    const rules = { ...(limits as Omit<Rules, 'tools'>), tools: new Set(loaded.map(({ name }) => name)) };
    this.#known = { config, rules };
    return rules;
  }

  /** The folder's real path, if it is a registered workspace or lies under one of `allowedRoots`. */
  async #admit(folder: string, { allowedRoots }: Rules): Promise<string> {
    const registered = this.#ctx.get('workspaceRegistry')?.list() ?? [];
    const [[real], workspaces, roots] = await Promise.all([
      realPaths([folder]),
      realPaths(registered.map(({ path }) => path)),
      realPaths(allowedRoots),
    ]);
    if (real && (workspaces.includes(real) || roots.some((root) => holds(root, real)))) return real;
    throw new ToolError({
      code: 'workspace-not-allowed',
      message: 'That folder is not one of the workspaces in DSH.',
      hint: 'Add it as a workspace, or list it under allowedRoots in the git-workbench row.',
    });
  }

  async #storeToken(value: string | null, { tokenName }: Rules): Promise<null> {
    const credentials = this.#ctx.get('credentials');
    const notSaved = (cause: string) =>
      new ToolError({
        code: 'token-not-saved',
        message: `The token was not changed: ${cause}`,
        hint: 'It can also be set as an environment variable before DSH starts.',
      });
    if (!credentials || !tokenName) throw notSaved('there is no credential store for it.');
    try {
      await (value === null ? credentials.unset(tokenName) : credentials.set(tokenName, value));
    } catch (thrown) {
      throw notSaved(value ? messageOf(thrown).replaceAll(value, '***') : messageOf(thrown));
    }
    return null;
  }
}

function parse(body: string): PanelRequest {
  try {
    const request = JSON.parse(body) as PanelRequest;
    if (['call', 'resume', 'activity', 'token'].includes(request.op)) return request;
  } catch {
    // The parser's message would quote the body, which may hold a token.
  }
  throw new ToolError({
    code: 'bad-request',
    message: 'The request is not one that the panels send.',
    hint: 'Reload this page.',
  });
}

function tooLarge(limit: number): ToolError {
  return new ToolError({
    code: 'too-large',
    message: `The request is larger than ${limit} bytes, so nothing was done.`,
    hint: 'Raise maxRequestBytes in the git-workbench row.',
  });
}

/** Leaves out what is relative or does not exist. */
async function realPaths(paths: string[]): Promise<string[]> {
  const found = await Promise.allSettled(paths.filter(isAbsolute).map((path) => realpath(path)));
  return found.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
}

function holds(root: string, folder: string): boolean {
  const inside = relative(root, folder);
  return !isAbsolute(inside) && inside.split(sep)[0] !== '..';
}
