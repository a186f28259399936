/** DSH's services, as the engine needs them. They are looked up for each call, as any may come and go. */
import type { Approver, Door, Files, NamedSecrets } from '../engine/door.ts';
import { localFiles } from '../system/files.ts';
import { dshHome } from '../system/home.ts';
import { envFile, held, withCredentialsFile } from '../system/secrets.ts';
import type { Credentials, Tools, Workspace } from '../world.ts';
import type { Agent, Context, Execution, FileSystem, Services } from './context.ts';

const SOURCES: Record<string, Credentials.Source> = {
  env: 'env',
  process: 'env',
  file: 'file',
  'project-env': 'project-env',
  'user-env': 'user-env',
};
const KINDS: Record<string, Workspace.Kind> = { file: 'file', directory: 'folder', symlink: 'link' };

export function doorFor(ctx: Context, tool: string, execution: Execution): Door {
  return {
    ...servicesOf(ctx),
    caller: callerOf(ctx, execution.agent),
    ask: approverOf(ctx, tool, execution),
    signal: execution.signal,
  };
}

export function servicesOf(ctx: Context): Pick<Door, 'home' | 'files' | 'secrets'> {
  const fs = ctx.get('fs');
  return {
    home: homeOf(ctx),
    files: fs ? filesOf(fs) : localFiles,
    secrets: secretsOf(ctx),
  };
}

export function homeOf(ctx: Context): string {
  return ctx.get('dshHomePath')?.() ?? dshHome();
}

export function callerOf(ctx: Context, agent: Agent | undefined): Tools.Caller {
  const remote = isRemote(ctx);
  if (!agent) return { door: 'agent', remote, subagent: false };
  const { session } = agent;
  const sandbox = ctx.get('sandboxPolicy')?.resolve({ session });
  const workspace = sandbox?.workspaceRoot ?? session.header.cwd;
  const workingFolder = ctx.get('workingDirectory')?.get(session);
  return {
    door: 'agent',
    workspace,
    workingFolder: workingFolder === workspace ? undefined : workingFolder,
    remote,
    session: session.header.id,
    subagent: session.header.origin === 'subagent' || (session.header.delegationDepth ?? 0) > 0,
    preset: ctx.get('agentPresets')?.composedPreset(agent.ctx),
    sandboxMode: sandbox?.mode,
    approvalPolicy: policyOf(ctx.get('approval'), agent),
  };
}

/** Whether DSH's files are on another machine, as they are over SSH. */
export function isRemote(ctx: Context): boolean {
  const fs = ctx.get('fs');
  return Boolean(fs?.processPathFromHostPath) && fs?.processPathFromHostPath?.(homeOf(ctx)) === undefined;
}

function policyOf(approval: Services['approval'] | undefined, { session }: Agent): string | undefined {
  if (!approval) return undefined;
  // Without the session's own choice, the default alone could pass for Full access.
  if (!approval.overrideOf) return 'ask';
  return approval.overrideOf(session) ?? approval.config?.policy ?? 'ask';
}

/** DSH puts every question to a person: its Auto review screens tool calls, and answers no question. */
function approverOf(ctx: Context, toolName: string, { agent, callId }: Execution): Approver {
  return async (reason, _personOnly, signal) => {
    const approval = ctx.get('approval');
    // Under `never`, DSH reports a rejection although nobody was asked.
    if (!approval || !agent || policyOf(approval, agent) === 'never') return 'unavailable';
    const outcome = await approval.request({
      agent,
      toolName,
      callId,
      reason,
      displayReason: { en: reason },
      signal,
    });
    if (outcome === 'allowed-once') return 'allowed';
    return outcome === 'rejected' || outcome === 'cancelled' ? 'refused' : 'unavailable';
  };
}

/**
 * DSH reads the user's `.env` only as it starts, and misses the first line of one that Windows saved with a
 * byte order mark. That file is the last source, so it is read again for a name that DSH lacks.
 */
function secretsOf(ctx: Context): NamedSecrets {
  const fromDsh = dshSecrets(ctx);
  const fromUser = envFile(homeOf(ctx), 'user-env');
  return async (name) => (await fromDsh(name)) ?? fromUser(name);
}

/** Headless DSH has no credential service, so there the same sources are read in the same order. */
function dshSecrets(ctx: Context): NamedSecrets {
  const asHeld = (found: { value: string; source: string } | undefined) =>
    found && held(found.value, SOURCES[found.source] ?? 'other');
  const credentials = ctx.get('credentials');
  if (credentials) return async (name) => asHeld(await credentials.resolve(name));
  return withCredentialsFile(homeOf(ctx), async (name) => asHeld(ctx.get('launchEnvironment')?.get(name)));
}

function filesOf(fs: FileSystem): Files {
  return {
    realPath: async (path, signal) => fs.processPath(await fs.resolve(path, { signal })),
    async inspect(path, signal) {
      const info = await fs.lstat(path, {}, signal);
      return info && { kind: KINDS[info.type] ?? 'other', size: info.size ?? 0 };
    },
    // A copy, since the engine takes the buffer away and the service may have kept it.
    read: async (path, maxBytes, signal) =>
      new Uint8Array(await fs.readBytes(await fs.resolve(path, { signal }), signal, maxBytes)),
    listNames: async (path, signal) =>
      (await fs.listDir(await fs.resolve(path, { signal }), signal)).map(({ name }) => name),
  };
}
