/** Talk with the person. It all goes to standard error, which keeps standard output for results. */
import type { Approver } from '../engine/door.ts';
import type { ToolError } from '../errors.ts';

export const askOnTerminal: Approver = async (question, _personOnly, signal) => {
  if (!process.stdin.isTTY || !process.stderr.isTTY || process.stdin.readableEnded) return 'unavailable';
  const { createInterface } = await import('node:readline');
  process.stderr.write(`${printable(question)}\nGo ahead? [y/N] `);
  // The terminal's own line editing is enough, and leaves Ctrl-C a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim()) ? 'allowed' : 'refused';
    return 'refused';
  } finally {
    lines.close();
  }
};

export function showProgress(message: string): void {
  if (process.stderr.isTTY) console.error(printable(message));
}

export function printError({ code, message, hint }: ToolError): void {
  console.error(printable(`dsh-pages: ${message} [${code}]\n${hint}`));
}

/** File names and servers' words must not reach the terminal as escape sequences. */
export function printable(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}
