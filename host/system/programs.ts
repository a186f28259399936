/** Starting and stopping other programs, the same way on every system. */
import type { ChildProcess } from 'node:child_process';
import { delimiter, isAbsolute, join } from 'node:path';

/** Time for a program to remove its lock files when stopped, and for its pipes to drain when it has ended. */
export const GRACE_MS = 1000;

/** A copy of this process's environment, without the variables that `isKept` rejects. */
export function programEnvironment(isKept: (name: string) => boolean): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {};
  for (const [spelled, value] of Object.entries(process.env)) {
    // Windows ignores the case of a name, and usually writes `Path`. A plain object does not ignore it.
    const name = process.platform === 'win32' ? spelled.toUpperCase() : spelled;
    if (isKept(name)) env[name] = value;
  }
  // A relative entry would find programs in the workspace. Windows lets an entry stand in quotes.
  env['PATH'] &&= env['PATH']
    .split(delimiter)
    .filter((entry) => isAbsolute(process.platform === 'win32' ? entry.replace(/^"/, '') : entry))
    .join(delimiter);
  return env;
}

/** Stops a program and all that it started. Except on Windows, it must have been started `detached`. */
export function stopWithChildren(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (process.platform === 'win32') stopTree(child);
  else stopGroup(child, child.pid);
}

/** Windows has no process groups, and no signal that would let a program tidy up. */
function stopTree(child: ChildProcess): void {
  // Its id may be another program's by now.
  if (child.exitCode !== null || child.signalCode !== null) return;
  const { execFile } = process.getBuiltinModule('node:child_process');
  const taskkill = join(process.env['SystemRoot'] ?? String.raw`C:\Windows`, 'System32', 'taskkill.exe');
  // The children are found by way of their parent, so it must not be killed first.
  execFile(taskkill, ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }, () => child.kill());
}

function stopGroup(child: ChildProcess, group: number): void {
  const signalAll = (signal: NodeJS.Signals) => {
    try {
      process.kill(-group, signal);
    } catch {
      // They have all ended.
    }
  };
  signalAll('SIGTERM');
  const timer = setTimeout(signalAll, GRACE_MS, 'SIGKILL');
  child.once('close', () => clearTimeout(timer));
}
