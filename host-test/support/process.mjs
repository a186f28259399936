import { once } from 'node:events';

/** Waits for a child process without blocking the servers that run in this one. */
export async function finished(child) {
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output))
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const [status] = await once(child, 'close');
  return { status, ...output };
}
