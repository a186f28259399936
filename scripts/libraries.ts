/** The libraries whose code the package holds. */
import { execFileSync } from 'node:child_process';
import { globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Metafile } from 'esbuild';
import { DIST, ROOT } from './paths.ts';

const RECORDS = join(DIST, 'libraries');
/** It writes the components' bindings from pieces of its own. */
const TRANSPILER = 'node_modules/@bytecodealliance/jco-transpile';

export interface Library {
  name: string;
  version: string;
  /** An SPDX expression. */
  licence: string;
  authors: string[];
  /** Where its source can be had. */
  address: string;
  folder: string;
}

/** Every bundle calls this, to note which npm packages have code in it. */
export function recordLibraries(bundle: string, metafiles: Metafile[]): void {
  const inputs = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.keys(output.inputs));
  const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  mkdirSync(RECORDS, { recursive: true });
  writeFileSync(join(RECORDS, `${bundle}.json`), JSON.stringify([...new Set(folders)]));
}

export function npmLibraries(): Library[] {
  const records = globSync(join(RECORDS, '*.json'));
  if (records.length === 0) throw new Error('Build the package first.');
  const folders = new Set([TRANSPILER, ...records.flatMap((record) => readJson<string[]>(record))]);
  return [...folders].map((path) => {
    const folder = join(ROOT, path);
    const {
      name,
      version,
      license = '',
    } = readJson<{ name: string; version: string; license?: string }>(join(folder, 'package.json'));
    return {
      name,
      version,
      licence: license,
      authors: [],
      address: `https://www.npmjs.com/package/${name}`,
      folder,
    };
  });
}

interface Crate {
  name: string;
  version: string;
  license: string | null;
  authors: string[];
  source: string | null;
  manifest_path: string;
}

/** The crates that are linked into these components. Macros and build scripts leave none of their own code. */
export function rustLibraries(components: string[]): Library[] {
  const linked = new Set(
    components.flatMap((component) =>
      cargo(
        'tree',
        '--package',
        component,
        '--target=wasm32-wasip2',
        '--edges=normal,no-proc-macro',
        '--prefix=none',
      )
        .split('\n')
        .map((line) => line.split(' ', 2).join(' ')),
    ),
  );
  const { packages } = JSON.parse(
    cargo('metadata', '--format-version=1', '--filter-platform=wasm32-wasip2'),
  ) as {
    packages: Crate[];
  };
  return packages
    .filter(({ name, version, source }) => source !== null && linked.has(`${name} v${version}`))
    .map(({ name, version, license, authors, manifest_path: manifest }) => ({
      name,
      version,
      licence: license ?? '',
      authors,
      address: `https://crates.io/crates/${name}/${version}`,
      folder: dirname(manifest),
    }));
}

function cargo(...args: string[]): string {
  return execFileSync('cargo', args, { cwd: ROOT, encoding: 'utf8', maxBuffer: 256 << 20 });
}

function readJson<T>(path: string): T {
  return JSON.parse(readFileSync(path, 'utf8')) as T;
}
