import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
} from 'node:fs';
import { realpathSync, renameSync, rmSync, statSync, writeFileSync, type Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isMissing } from '../errors.ts';
import { orFailed, Refusal } from '../guest/instance.ts';
import { retryWhileBusy } from '../system/busy-files.ts';
import { withFolderLock } from '../system/folder-lock.ts';
import type { Store, Tools } from '../world.ts';

export function store(areas: Tools.Area[], home: string): typeof Store {
  const locate = (area: string, path: string) => inArea(area, path.split('/'));

  function inArea(name: string, parts: string[]): string {
    const folder = areas.find((area) => area.name === name)?.folder;
    if (!folder || !parts.every(isPlainName)) throw new Refusal<Store.Error>({ tag: 'denied' });
    return join(folder.tag === 'under-home' ? home : '', folder.val, ...parts);
  }

  return {
    locate,
    read: (area, path) => orFailed(() => read(locate(area, path))),
    swap: (area, path, expected, bytes) => orFailed(() => swap(locate(area, path), expected, bytes)),
    entries: (area, path) => orFailed(() => entries(path === '' ? inArea(area, []) : locate(area, path))),
    removeFolder: (area, path) => orFailed(() => removeFolder(locate(area, path))),
  };
}

function isPlainName(part: string): boolean {
  return !['', '.', '..'].includes(part) && !part.includes('\\') && !part.includes('\0');
}

function read(path: string): Store.File | undefined {
  const bytes = readBytes(path);
  return bytes && { bytes, version: process.getBuiltinModule('node:crypto').hash('sha256', bytes) };
}

export function readBytes(path: string): Uint8Array | undefined {
  let descriptor;
  try {
    // Opening a FIFO would otherwise block, where not even cancelling can reach.
    descriptor = retryWhileBusy(() => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  } catch (thrown) {
    if (isMissing(thrown)) return undefined;
    throw thrown;
  }
  try {
    if (!fstatSync(descriptor).isFile()) throw new Error(`${path} is not a regular file`);
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function entries(path: string): Store.Entry[] {
  const stats = inspect(path);
  if (!stats?.isDirectory()) return stats ? fileEntry(storedName(path), stats) : [];
  return readdirSync(path).flatMap((name) => fileEntry(name, inspect(path + sep + name)));
}

/** A disk that ignores case finds a file by other spellings too. */
function storedName(path: string): string {
  try {
    return basename(lstatSync(path).isSymbolicLink() ? path : realpathSync.native(path));
  } catch {
    // It has just been removed, or this drive cannot tell.
    return basename(path);
  }
}

function fileEntry(name: string, stats: Stats | undefined): Store.Entry[] {
  if (!stats?.isFile()) return [];
  return [{ name, size: BigInt(stats.size), modified: BigInt(Math.max(0, Math.round(stats.mtimeMs))) }];
}

function inspect(path: string): Stats | undefined {
  return retryWhileBusy(() => statSync(path, { throwIfNoEntry: false }));
}

function removeFolder(path: string): void {
  retryWhileBusy(() => rmSync(path, { recursive: true, force: true }));
}

function swap(path: string, expected: Store.Expected, bytes: Uint8Array | undefined): void {
  replace(path, () => {
    if (!isAsExpected(path, expected)) throw new Refusal<Store.Error>({ tag: 'conflict' });
    return bytes;
  });
}

/** `content` runs under the folder's lock. No bytes removes the file. */
export function replace(path: string, content: () => Uint8Array | undefined): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  withFolderLock(dirname(path), (staging) => {
    const bytes = content();
    if (bytes) {
      writeFileSync(staging, bytes, { mode: 0o600, flush: true });
      renameSync(staging, path);
    } else if (readBytes(path)) {
      renameSync(path, staging);
    }
  });
}

function isAsExpected(path: string, expected: Store.Expected): boolean {
  if (expected.tag === 'anything') return true;
  return read(path)?.version === (expected.tag === 'version' ? expected.val : undefined);
}
