/**
 * Installs the current DSH unless it is there. npm does not serve that version. DeepSeek's Python
 * package holds it as one executable, which hides faults that an ordinary Node shows, so its
 * files are copied out.
 */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, globSync, chmodSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DSH } from './dsh-versions.mjs';
import { dshEnvironment } from './dsh.mjs';
import { scratchFolder, writeFiles } from './paths.mjs';

const PACKAGE = `deepseek-harness-runtime-bin==${DSH.version}`;
const python = (...args) => execFileSync('python3', ['-m', ...args], { stdio: ['ignore', 2, 2] });

/** Runs inside the executable, where alone `/snapshot` exists. `cpSync` cannot read that folder. */
function copySnapshot(_ctx, { target }) {
  const fs = process.getBuiltinModule('node:fs');
  (function copy(from, to) {
    if (!fs.statSync(from).isDirectory()) return fs.writeFileSync(to, fs.readFileSync(from));
    fs.mkdirSync(to);
    for (const name of fs.readdirSync(from)) copy(`${from}/${name}`, `${to}/${name}`);
  })('/snapshot/node', target);
  process.exit(0);
}

if (!existsSync(DSH.script)) {
  const work = scratchFolder();
  const find = (pattern, cwd) => join(cwd, globSync(pattern, { cwd }).toSorted()[0]);
  python('pip', 'download', '--quiet', '--no-deps', '--only-binary=:all:', '--dest', work, PACKAGE);
  python('zipfile', '--extract', find('*.whl', work), work);
  const executable = find('*/runtime/deepseek-harness-sdk-runtime-*', work);
  chmodSync(executable, 0o755);

  const target = `${dirname(DSH.script)}.partial`;
  rmSync(target, { recursive: true, force: true });
  mkdirSync(dirname(target), { recursive: true });
  await writeFiles(work, {
    'copy.mjs': `export const apply = ${copySnapshot}`,
    'patch.yml': JSON.stringify([
      { insert: [{ id: 'copy', name: join(work, 'copy.mjs'), config: { target } }] },
    ]),
  });
  execFileSync(executable, ['--profile', 'headless', '--patch', 'patch.yml', 'Nothing.'], {
    cwd: work,
    env: dshEnvironment(join(work, 'home')),
  });

  // The web profile looks for this package at the top, where the executable lacks it.
  const picker = 'node_modules/@deepseek-ai/dsh-host-directory-picker';
  const nested = `node_modules/@deepseek-ai/dsh/${picker}-browse/${picker}`;
  cpSync(join(target, nested), join(target, picker), { recursive: true });
  renameSync(target, dirname(DSH.script));
}
