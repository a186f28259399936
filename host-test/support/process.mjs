import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** Waits for a child process without blocking the servers that run in this one. */
export async function finished(child) {
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}
