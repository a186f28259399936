import { join } from 'node:path';
import type { GitResult } from '../engine/protocol.ts';
import { request } from '../guest/bridge.ts';
import type { Git, Tools } from '../world.ts';
import { fsWithinWorkspace } from './fs-within-workspace.ts';

export function git(programs: Tools.Programs | undefined, workspace: string | undefined): typeof Git {
  function run(batch: Git.Command[]): GitResult[] {
    const refuse = (val: Git.Error) => batch.map((): GitResult => ({ tag: 'err', val }));
    if (!programs || !batch.every(({ subcommand }) => programs.subcommands.includes(subcommand)))
      return refuse({ tag: 'denied' });
    if (workspace === undefined) return refuse({ tag: 'no-workspace' });
    const folders = batch.map(({ folder }) => (folder === '' ? workspace : folderIn(workspace, folder)));
    if (folders.includes(undefined)) return refuse({ tag: 'no-workspace' });
    const runs = batch.map((command, index) => ({
      ...command,
      program: programs.git,
      folder: folders[index]!,
      timeoutMs: programs.timeoutMs,
      maxOutputBytes: Math.min(command.maxOutputBytes, programs.maxOutputBytes),
    }));
    return request('git', [runs]);
  }

  return { run, lock: (repository) => request('lock', [repository]) };
}

function folderIn(workspace: string, path: string): string | undefined {
  try {
    const entry = fsWithinWorkspace(workspace).stat(path);
    return entry.kind === 'folder' ? join(workspace, entry.path) : undefined;
  } catch {
    return undefined;
  }
}
