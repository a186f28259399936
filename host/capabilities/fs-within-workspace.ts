/** The confinement rule. Whichever file system the door brings only answers questions. */
import { accessSync, chmodSync, constants, renameSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { request } from '../guest/bridge.ts';
import { orFailed, Refusal } from '../guest/instance.ts';
import { withFolderLock } from '../system/folder-lock.ts';
import type { Workspace } from '../world.ts';

export function fsWithinWorkspace(workspace: string | undefined): typeof Workspace {
  let realRoot: string | undefined;

  /** Walks down from the root, so that nothing behind a link is ever looked at. */
  function find(path: string, wanted?: Workspace.Kind): { absolute: string; entry: Workspace.Entry } {
    if (workspace === undefined) throw denied('no-workspace');
    if (path.includes('\0')) throw new Error('the path has a NUL character');
    realRoot ??= request('realPath', [workspace]);
    const parts = partsBelow(realRoot, path) ?? partsBelow(workspace, path);
    if (!parts) throw denied('outside');

    let absolute = realRoot;
    let kind: Workspace.Kind = 'folder';
    let size = 0;
    for (const part of parts) {
      absolute = join(absolute, part);
      const [facts] = request('inspect', [[absolute]]);
      if (!facts || isAlias(absolute)) throw new Refusal<Workspace.Error>({ tag: 'missing' });
      if (facts.kind === 'link') throw denied('link');
      ({ kind, size } = facts);
    }
    if (wanted && kind !== wanted) throw denied('wrong-kind');
    return { absolute, entry: { path: parts.join('/'), kind, size: BigInt(size) } };
  }

  function read(path: string, maxBytes: bigint): Uint8Array {
    const { absolute, entry } = find(path, 'file');
    if (entry.size > maxBytes) throw tooLarge(entry.size);
    return request('readFile', [absolute, Math.min(Number(maxBytes), Number.MAX_SAFE_INTEGER)]);
  }

  function children(path: string, maxEntries: number): Workspace.Entry[] {
    const { absolute, entry } = find(path, 'folder');
    const listed = request('listNames', [absolute]);
    if (listed.length > maxEntries) throw tooLarge(BigInt(listed.length));
    const names = listed.toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
    const prefix = entry.path === '' ? '' : `${entry.path}/`;
    return request('inspect', [names.map((name) => join(absolute, name))]).flatMap((facts, index) =>
      facts ? [{ path: prefix + names[index], kind: facts.kind, size: BigInt(facts.size) }] : [],
    );
  }

  function replace(path: string, expected: Uint8Array, bytes: Uint8Array): boolean {
    const { absolute } = find(path, 'file');
    // A rename would replace a read-only file too.
    accessSync(absolute, constants.W_OK);
    let unchanged = false;
    withFolderLock(dirname(absolute), (staging) => {
      writeFileSync(staging, bytes, { mode: 0o600, flush: true });
      const { mode, size } = statSync(absolute);
      chmodSync(staging, mode);
      unchanged = size === expected.length && Buffer.compare(read(path, BigInt(size)), expected) === 0;
      if (unchanged) renameSync(staging, absolute);
    });
    return unchanged;
  }

  return {
    replace: (path, expected, bytes) => orFailed(() => replace(path, expected, bytes)),
    stat: (path) => orFailed(() => find(path).entry),
    read: (path, maxBytes) => orFailed(() => read(path, maxBytes)),
    children: (path, maxEntries) => orFailed(() => children(path, maxEntries)),
  };
}

/** Windows also opens `.env` as `ENV~1` or `.env::$DATA`, which would get past the screening of names. */
function isAlias(absolute: string): boolean {
  const name = basename(absolute).toLowerCase();
  if (process.platform !== 'win32' || !/[~:]/.test(name)) return false;
  return !request('listNames', [dirname(absolute)]).some((listed) => listed.toLowerCase() === name);
}

function partsBelow(root: string, path: string): string[] | undefined {
  const below = relative(root, resolve(root, path));
  const parts = below === '' ? [] : below.split(sep);
  return parts[0] === '..' || isAbsolute(below) ? undefined : parts;
}

function denied(val: Workspace.Denial): Refusal<Workspace.Error> {
  return new Refusal({ tag: 'denied', val });
}

function tooLarge(val: bigint): Refusal<Workspace.Error> {
  return new Refusal({ tag: 'too-large', val });
}
