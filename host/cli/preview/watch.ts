import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const SHORTEST_POLL_MS = 100;
/** A file system's clock may be this far behind the process's. */
const CLOCK_SLACK_MS = 20;

/**
 * Resolves to true once a path has changed since the time `since`, and to false on `signal`.
 * Polling sees files that do not exist yet, saves by renaming, and folders that a build replaces.
 */
export async function untilChanged(paths: string[], since: number, signal: AbortSignal): Promise<boolean> {
  const first = paths.map(changeTime);
  const now = Date.now();
  let changed = first.some((time) => time !== undefined && time >= since - CLOCK_SLACK_MS && time <= now);
  try {
    while (!changed) {
      await sleep(Math.max(SHORTEST_POLL_MS, paths.length / 5), undefined, { signal });
      changed = paths.some((path, index) => changeTime(path) !== first[index]);
    }
    // An editor may still be writing.
    await sleep(2 * CLOCK_SLACK_MS, undefined, { signal });
    return true;
  } catch (thrown) {
    if (signal.aborted) return false;
    throw thrown;
  }
}

function changeTime(path: string): number | undefined {
  try {
    return statSync(path).ctimeMs;
  } catch {
    return undefined;
  }
}
