import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** The same folder that DSH takes for its home. */
export function dshHome(): string {
  const chosen = process.env['DSH_HOME']?.trim() ? process.env['DSH_HOME'] : '~/.dsh';
  return resolve(expandHome(chosen));
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir);
}
