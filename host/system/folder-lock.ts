/**
 * A lock across processes, made of folders, since Node has no `flock`.
 *
 * A contender makes a claim, an empty folder with a name of its own inside the lock's folder, and
 * holds the lock if it then sees no other claim. The holder commits by renaming a file into or out
 * of its claim. Removing a claim therefore both frees the lock and makes its holder's commit fail,
 * so breaking a lock is safe whoever does it, even if the holder is alive.
 */
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../errors.ts';
import { pause, retryWhileBusy } from './busy-files.ts';

const LOCK_FOLDER = '.dsh-pages.lock';
/** For a claim whose process still runs: a cancelled call's, or one with a reused process id. */
const ABANDONED_AFTER_MS = 3000;
const GIVE_UP_AFTER_MS = 30_000;
const LONGEST_PAUSE_MS = 20;

/**
 * `commit` must change the folder by one rename, from or to `staging`. It runs again if the lock
 * was broken meanwhile, or a file was busy.
 */
export function withFolderLock(folder: string, commit: (staging: string) => void): void {
  retryWhileBusy(() => contend(join(folder, LOCK_FOLDER), commit));
}

function contend(lock: string, commit: (staging: string) => void): void {
  const firstSeen = new Map<string, number>();
  const giveUpAt = performance.now() + GIVE_UP_AFTER_MS;

  for (let attempt = 1; performance.now() < giveUpAt; attempt += 1) {
    const claim = `${process.pid}-${Math.random().toString(36).slice(2)}`;
    const staging = join(lock, claim, 'file');
    let rivals: string[] = [];
    try {
      mkdirSync(join(lock, claim), { recursive: true, mode: 0o700 });
      rivals = readdirSync(lock).filter((name) => name !== claim);
      if (rivals.length === 0) return commit(staging);
    } catch (thrown) {
      if (!isFromBrokenLock(thrown, staging)) throw thrown;
    } finally {
      removeClaim(lock, claim);
    }

    for (const rival of rivals) {
      const since = firstSeen.get(rival) ?? performance.now();
      firstSeen.set(rival, since);
      if (hasExited(Number.parseInt(rival)) || performance.now() - since > ABANDONED_AFTER_MS)
        removeClaim(lock, rival);
    }
    pause(Math.random() * Math.min(attempt, LONGEST_PAUSE_MS));
  }
  throw new Error(`${lock} stayed locked for ${GIVE_UP_AFTER_MS / 1000} s`);
}

/** Any other missing file is the caller's to report. Windows calls a name that it forbids missing too. */
function isFromBrokenLock(thrown: unknown, staging: string): boolean {
  if (codeOf(thrown) !== 'ENOENT') return false;
  // Whoever breaks the lock removes the staged file first, and then the claim.
  const { path } = thrown as NodeJS.ErrnoException;
  return !existsSync(path === staging ? staging : dirname(staging));
}

function removeClaim(lock: string, claim: string): void {
  try {
    retryWhileBusy(() => rmSync(join(lock, claim), { recursive: true, force: true }));
    rmdirSync(lock);
  } catch {
    // Another contender is at work, and the last one out tidies up.
  }
}

function hasExited(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (thrown) {
    return codeOf(thrown) === 'ESRCH';
  }
}
