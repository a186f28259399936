/** Questions and progress. They go to standard error, and only to a terminal. */
import { openSync } from 'node:fs';
import type { ReadStream } from 'node:tty';
import type { Approver } from '../engine/door.ts';
import { printable, tell } from './output.ts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const ERASE_LINE = '\r\x1b[K';

let spinner: NodeJS.Timeout | undefined;
let start = 0;

export const askOnTerminal: Approver = async (question, _personOnly, signal) => {
  const input = process.stderr.isTTY ? keyboard() : undefined;
  if (!input) return 'unavailable';
  const { createInterface } = await import('node:readline');
  endProgress();
  process.stderr.write(`${printable(question)}\nGo ahead? [y/N] `);
  // The terminal's own line editing is enough, and leaves Ctrl-C a signal.
  const lines = createInterface({ input, terminal: false, signal });
  try {
    for await (const line of lines) return /^y(es)?$/i.test(line.trim()) ? 'allowed' : 'refused';
    process.stderr.write('\n');
    return 'refused';
  } finally {
    lines.close();
    input.destroy();
  }
};

/** The terminal itself, since standard input may have held the page. */
function keyboard(): ReadStream | undefined {
  const tty = process.getBuiltinModule('node:tty');
  try {
    return new tty.ReadStream(
      openSync(process.platform === 'win32' ? String.raw`\\.\CONIN$` : '/dev/tty', 'r+'),
    );
  } catch {
    return undefined;
  }
}

/** Keeps one line up to date, with the seconds since it first showed. */
export function showProgress(message: string): void {
  if (!process.stderr.isTTY) return;
  if (process.env['TERM'] === 'dumb') return tell(message);
  const draw = () => {
    const elapsed = performance.now() - start;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    const seconds = elapsed < 2000 ? '' : ` (${Math.floor(elapsed / 1000)} s)`;
    // A line that wrapped could not be erased.
    const line = `${frame} ${printable(message)}${seconds}`.slice(0, (process.stderr.columns || 80) - 1);
    process.stderr.write(ERASE_LINE + line);
  };
  if (spinner) clearInterval(spinner);
  else start = performance.now();
  spinner = setInterval(draw, FRAME_MS).unref();
  draw();
}

export function endProgress(): void {
  if (!spinner) return;
  clearInterval(spinner);
  spinner = undefined;
  process.stderr.write(ERASE_LINE);
}
