import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import './loopback-only.cjs';

export const ROOT = join(import.meta.dirname, '..', '..');
export const CLI = join(ROOT, 'dist', 'host', 'cli.js');
export const TARBALL = join(ROOT, 'dist', 'dsh-pages.tgz');
export const PROBE_COMPONENTS = join(ROOT, 'dist', 'probe');
export const CORPORA = join(ROOT, '..', 'shared', 'corpora');

/** The options of a test that reads the public test files. */
export const NEEDS_CORPORA = { skip: !existsSync(CORPORA) && 'skipped: ../shared/corpora is absent' };

let scratchRoot;

/** A fresh folder outside the checkout, removed when the process exits. */
export function scratchFolder() {
  if (!scratchRoot) {
    scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), 'dsh-pages-')));
    process.once('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratchRoot, 't'));
}

/** Writes `{ 'relative/path': content }` under `folder`, and returns the folder. */
export async function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content, { mode: 0o600 });
  }
  return folder;
}

/** Variables that keep a run from the real html.run and the developer's token. Nothing can listen on port 0. */
export function noHtmlRun() {
  return { HTMLRUN_BASE_URL: 'http://127.0.0.1:0', HTMLRUN_CONFIG_DIR: scratchFolder(), HTMLRUN_TOKEN: '' };
}

/** Variables under which Node and git refuse every connection that is not to loopback. */
export const LOOPBACK_ONLY = {
  NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, 'loopback-only.cjs'))}`,
  GIT_CONFIG_SYSTEM: join(import.meta.dirname, 'loopback-only.gitconfig'),
  no_proxy: '127.0.0.1,localhost',
};

// Every test loads this module. An engine in the test's own process reads these, and its children inherit them.
Object.assign(process.env, noHtmlRun(), LOOPBACK_ONLY);
