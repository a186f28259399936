import { codeOf } from '../errors.ts';

/** What Windows answers while another program, such as a virus scanner, has a file open. */
const BUSY = new Set(['EPERM', 'EBUSY', 'EACCES']);
/** The same codes can mean a lasting lack of permission, so the wait is short. */
const PATIENCE_MS = 3000;
const LONGEST_PAUSE_MS = 200;

/** Runs `action` again for as long as a file is busy. It blocks, so it is for a worker's thread. */
export function retryWhileBusy<T>(action: () => T): T {
  for (let waited = 0, next = 10; ; waited += next, next = Math.min(next * 2, LONGEST_PAUSE_MS)) {
    try {
      return action();
    } catch (thrown) {
      if (process.platform !== 'win32' || !BUSY.has(codeOf(thrown)) || waited >= PATIENCE_MS) throw thrown;
    }
    pause(next);
  }
}

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
