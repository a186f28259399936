/** Results go to standard output, and everything else to standard error. */
import type { ToolError } from '../errors.ts';

/** File names and servers' words must not reach the terminal as escape sequences. */
export function printable(text: string): string {
  // `start.ts` calls this on a Node that has no `replaceAll`.
  return text.replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function print(text: string): void {
  console.log(printable(text));
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, undefined, 2));
}

/** A document: exactly as it is for a file or a pipe, and made harmless for a terminal. */
export function printContent(content: string): void {
  if (process.stdout.isTTY) print(content.replaceAll('\r\n', '\n').replace(/\n$/, ''));
  else process.stdout.write(content);
}

/** Aligned under headings on a terminal, and otherwise bare and separated by tabs. Put free text last. */
export function printTable(headings: string[], rows: (string | number)[][]): void {
  const cells = rows.map((row) => row.map((cell) => String(cell).replaceAll(/\s/g, ' ')));
  if (cells.length === 0) return;
  if (!process.stdout.isTTY) return print(cells.map((row) => row.join('\t')).join('\n'));
  const all = [headings, ...cells];
  const widths = headings.map((_, column) =>
    all.reduce((most, row) => Math.max(most, row[column]!.length), 0),
  );
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column]!)).join('  ');
  print(all.map((row) => line(row).trimEnd()).join('\n'));
}

export function tell(text: string): void {
  if (text !== '') console.error(printable(text));
}

export function printError({ code, message, hint }: ToolError): void {
  tell(`dsh-pages: ${message} [${code}]\n${hint}`);
}

/** The code is drawn light on dark, so a terminal is told both colours. */
export function printQr(code: string): void {
  console.error(process.stderr.isTTY ? code.replaceAll(/^.+$/gm, '\x1b[97;40m$&\x1b[0m') : code);
}
