import { createHash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { DIST, ROOT } from './paths.ts';

/** A change to the build itself makes everything stale. */
const ALWAYS = ['package-lock.json', 'scripts/*.ts', 'host/limits.ts'];

/** Runs `build` unless `output` exists and was last built from these same files. */
export async function ifStale(output: string, inputs: string[], build: () => Promise<void>): Promise<void> {
  const hash = createHash('sha256');
  for (const file of inputs.concat(ALWAYS).flatMap(expand)) hash.update(readFileSync(resolve(ROOT, file)));
  const digest = hash.digest('hex');
  const stamp = join(DIST, 'stamps', `${relative(DIST, output)}.sha256`);
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;

  rmSync(stamp, { force: true });
  rmSync(output, { recursive: true, force: true });
  mkdirSync(dirname(output), { recursive: true });
  await build();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}

function expand(input: string): string[] {
  return input.includes('*') ? globSync(input, { cwd: ROOT }).toSorted() : [input];
}
