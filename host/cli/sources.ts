/** From the files that a person names to a workspace and a tool's arguments. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isMissing, messageOf, ToolError } from '../errors.ts';
import { TEXT, TEXTS, usageError } from './command.ts';
import type { Session } from './session.ts';

const MOST_INPUT_BYTES = 256 << 20;

export const PAGE_OPTIONS = { title: TEXT, description: TEXT, kind: TEXT, asset: TEXTS, root: TEXT };

export const PAGE_HELP = `  --title TEXT       The page's title (default: from the document)
  --description TEXT One line about it (default: from the document)
  --kind KIND        markdown or html, for a .txt file or standard input
  --asset FILE       Also publish a file that the page only links to or fetches; may be repeated
  --root FOLDER      The folder within which the page's files may lie`;

interface PageValues {
  title?: string | undefined;
  description?: string | undefined;
  kind?: string | undefined;
  asset?: string[] | undefined;
  root?: string | undefined;
}

export type Source = Awaited<ReturnType<typeof readSource>>;

/** `given` is a path, "-" for standard input, or absent. */
export async function readSource(
  given: string | undefined,
  { title, description, kind, asset, root }: PageValues,
) {
  const path = given === undefined || given === '-' ? undefined : realPath(given);
  const folder = path && (statSync(path).isDirectory() ? path : dirname(path));
  const workspace = root === undefined ? workspaceFor(folder) : realPath(root);
  const assets = asset?.map((file) => ({ path: realPath(file), typed: spellings(file) }));
  const content = given === '-' ? await readStandardInput() : undefined;
  // A tool would take it as left out, and a job whose generator has died would pass.
  if (content?.trim() === '') {
    throw new ToolError({
      code: 'invalid-argument',
      message: 'Standard input is blank.',
      hint: "Give the page's Markdown or HTML.",
    });
  }
  return { workspace, page: { path, content, title, description, kind, assets } };
}

/** A page refers to an asset by the name of its symbolic link, and not by that of the target. */
function spellings(file: string): string[] {
  const typed = resolve(file);
  return [typed, join(formerPath(dirname(typed)), basename(typed))];
}

/**
 * What a page may refer to: its git repository, else the current folder if it lies there, else its
 * own folder. Naming a page in a hidden folder, such as `.output/public`, lends that folder alone.
 */
function workspaceFor(folder: string | undefined): string {
  if (folder === undefined) return process.cwd();
  const holdsOpenly = (root: string | undefined) =>
    root !== undefined &&
    root !== dirname(root) &&
    below(root, folder)?.every((part) => !part.startsWith('.'));
  return [repositoryAround(folder), process.cwd()].find(holdsOpenly) ?? folder;
}

/** A home folder that is kept in git is no project. */
function repositoryAround(folder: string): string | undefined {
  const home = existsSync(homedir()) ? realPath(homedir()) : homedir();
  for (let at = folder; !below(at, home) && at !== dirname(at); at = dirname(at)) {
    if (existsSync(join(at, '.git'))) return at;
  }
  return undefined;
}

function below(root: string, path: string): string[] | undefined {
  const way = relative(root, path);
  const parts = way === '' ? [] : way.split(sep);
  return parts[0] === '..' || isAbsolute(way) ? undefined : parts;
}

export function realPath(given: string): string {
  try {
    return realpathSync.native(given);
  } catch (thrown) {
    throw new ToolError({
      code: isMissing(thrown) ? 'file-not-found' : 'read-failed',
      message: `"${given}" cannot be used: ${isMissing(thrown) ? 'it does not exist' : messageOf(thrown)}.`,
      hint: 'Check the path; a relative one starts at the current folder.',
    });
  }
}

export async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MOST_INPUT_BYTES) throw usageError(`Standard input is over ${MOST_INPUT_BYTES >> 20} MiB.`);
    chunks.push(chunk);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new ToolError({
      code: 'bad-encoding',
      message: 'Standard input is not UTF-8 text.',
      hint: 'Convert it, or name the file instead.',
    });
  }
}

/** An artifact is named by its id, its link or the path it was published from. No id has a dot or a slash. */
export async function artifactId(session: Session, word: string): Promise<string> {
  if (/^https?:\/\//i.test(word) || !/^[^#]*[./\\]/.test(word)) return word;
  const { value } = await session.call('find_link', { path: formerPath(resolve(word)) });
  return value.id;
}

/** The real path that a file had, though it may be gone. */
function formerPath(path: string): string {
  if (existsSync(path) || path === dirname(path)) return realPath(path);
  return join(formerPath(dirname(path)), relative(dirname(path), path));
}
