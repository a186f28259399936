/** Which folder a call works in, when the server was given none. */
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import nodePath from 'node:path';
import { fileURLToPath } from 'node:url';
import { inputRequired } from '@modelcontextprotocol/server';
import type { Client } from './conversation.ts';

export const NAME_A_WORKSPACE = `To use files, the user can open a project's folder in the client, or add --root FOLDER to the arguments of "dsh-pages mcp" in its settings. The home folder and those above it are never used otherwise.`;

/** What the choice depends on, so that Windows' rules can be tested anywhere. */
interface Machine {
  path: typeof nodePath;
  home: string;
  current: string;
  /** Absent for a folder that does not exist. */
  realPath(folder: string): string | undefined;
}

export async function workspaceOf(
  client: Client,
  args: Record<string, unknown>,
): Promise<string | undefined> {
  const answer = client.capabilities.roots && (await client.ask(inputRequired.listRoots()));
  const roots = answer?.kind === 'roots' ? answer.roots.map(({ uri }) => uri) : [];
  const machine = { path: nodePath, home: homedir(), current: process.cwd(), realPath: existingPath };
  return chooseWorkspace(roots, firstPath(args), machine);
}

/** The root that holds the absolute path which the call names, else the first, else the current folder. */
export function chooseWorkspace(
  roots: string[],
  named: string | undefined,
  { path, home, current, realPath }: Machine,
): string | undefined {
  const holds = (folder: string, inner: string) => {
    const way = path.relative(folder, inner);
    return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
  };
  // Desktop apps start servers in the home folder or the root of a disk, which nobody means to lend.
  const isProject = (folder: string) => {
    const real = realPath(folder);
    return real !== undefined && real !== path.dirname(real) && !holds(real, realPath(home) ?? home);
  };
  const projects = roots.flatMap((root) => localFolder(root, path)).filter(isProject);
  const around = named && path.isAbsolute(named) ? projects.find((root) => holds(root, named)) : undefined;
  return around ?? projects[0] ?? (isProject(current) ? current : undefined);
}

/** Cursor gives a bare path in place of a URL. A root may also be on another machine. */
function localFolder(root: string, path: Machine['path']): string[] {
  try {
    const folder = path.isAbsolute(root) ? root : fileURLToPath(root, { windows: path.sep === '\\' });
    // VS Code writes the drive in lower case, and the rest of Windows does not.
    return [folder.replace(/^[a-z]:/, (drive) => drive.toUpperCase())];
  } catch {
    return [];
  }
}

function existingPath(folder: string): string | undefined {
  try {
    return realpathSync.native(folder);
  } catch {
    return undefined;
  }
}

/** The page's path, else that of its first asset. A model may give a blank for what it does not mean. */
function firstPath({ file, path, assets }: Record<string, unknown>): string | undefined {
  const ofAssets = Array.isArray(assets) ? assets.map((asset: { path?: unknown } | null) => asset?.path) : [];
  return [file, path, ...ofAssets].find((each): each is string => typeof each === 'string' && each !== '');
}
