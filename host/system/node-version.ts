/** This runs on whatever Node the user has, so it uses nothing recent. */
import { readFileSync } from 'node:fs';
import { ToolError } from '../errors.ts';

/** The error to report if this Node is older than `engines` in package.json allows. */
export function oldNode(): ToolError | undefined {
  // Every bundle lies directly in `dist/host/`.
  const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8');
  const oldest = (JSON.parse(manifest) as { engines: { node: string } }).engines.node.replace('>=', '');
  if (rank(process.versions.node) >= rank(oldest)) return undefined;
  return new ToolError({
    code: 'old-node',
    message: `Node ${process.versions.node}, at ${process.execPath}, is too old: dsh-pages needs ${oldest} or later.`,
    hint: 'Install a newer Node, or put it first on the PATH.',
  });
}

function rank(version: string): number {
  return version.split('.', 3).reduce((sum, part) => sum * 1000 + parseInt(part, 10), 0);
}
