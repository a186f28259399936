import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT } from './paths.ts';

const TARGET = 'wasm32-wasip2';
/** The linker would otherwise pad every call and address to five bytes. */
const SHORT_ADDRESSES = '-Clink-arg=--compress-relocations';

/**
 * Builds a component and returns its file. `DSH_PAGES_WASM`, `DSH_PAGES_DIAGRAM_WASM` and
 * `DSH_PAGES_PROBE_WASM` name files that are already built.
 */
export function buildComponent(crate: string, profile: string): string {
  const stem = crate.replaceAll('-', '_');
  const prebuilt = process.env[`${stem.toUpperCase()}_WASM`];
  if (prebuilt) return resolve(prebuilt);

  const sysroot = rustSysroot();
  if (!existsSync(join(sysroot, 'lib', 'rustlib', TARGET))) run('rustup', ['target', 'add', TARGET]);
  // Panic messages name their source files, which would otherwise show the builder's folders.
  const cargoHome = process.env['CARGO_HOME'] ?? join(homedir(), '.cargo');
  const output = resolve(ROOT, process.env['CARGO_TARGET_DIR'] ?? 'target');
  const remaps = [`${output}=target`, `${join(cargoHome, 'registry', 'src')}=crates`, `${sysroot}=rust`];
  const rustflags = [...remaps.map((remap) => `--remap-path-prefix=${remap}`), SHORT_ADDRESSES];
  const flags = `target.${TARGET}.rustflags=${JSON.stringify(rustflags)}`;
  run('cargo', ['build', '--package', crate, '--profile', profile, '--target', TARGET, '--config', flags]);
  return join(output, TARGET, profile, `${stem}.wasm`);
}

export function rustSysroot(): string {
  try {
    return execFileSync('rustc', ['--print', 'sysroot'], { cwd: ROOT, encoding: 'utf8' }).trim();
  } catch (cause) {
    throw new Error(
      'Building dsh-pages needs Rust (https://rustup.rs). The packed tarball installs without it.',
      { cause },
    );
  }
}

function run(program: string, args: string[]): void {
  const { status } = spawnSync(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`"${program} ${args.join(' ')}" failed.`);
}
