/** Runs one tool for an MCP client. */
import type { CallToolResult } from '@modelcontextprotocol/server';
import { consentingInAdvance } from '../engine/door.ts';
import type { Config, Engine } from '../engine/engine.ts';
import { ToolError } from '../errors.ts';
import { localFiles } from '../system/files.ts';
import { dshHome } from '../system/home.ts';
import { localSecrets } from '../system/secrets.ts';
import type { Tools } from '../world.ts';
import { Approval } from './approval.ts';
import type { Client } from './conversation.ts';
import { failure, success } from './result.ts';
import { NAME_A_WORKSPACE, workspaceOf } from './workspace.ts';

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
    const approval = new Approval(client);
    try {
      const workspace = root ?? (await workspaceOf(client, args));
      const outcome = await this.#engine.call(tool.name, JSON.stringify(args), this.#config, {
        caller: { door: 'agent', workspace, remote: false, subagent: false },
        home,
        files: localFiles,
        secrets: localSecrets(home, workspace ?? process.cwd()),
        ask: yes ? consentingInAdvance(approval.ask) : approval.ask,
        progress: client.progress,
        signal: client.signal,
      });
      return success(outcome);
    } catch (thrown) {
      // The component cannot know how this server is set up, so the door supplies those steps.
      const error = ToolError.from(thrown).toJSON();
      if (error.code === 'approval-unavailable') return failure({ ...error, ...approval.whyUnanswered });
      if (error.code === 'no-workspace') error.hint += ` ${NAME_A_WORKSPACE}`;
      return failure(error);
    }
  }
}
