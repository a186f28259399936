/** Installs Chromium unless there is one: from the system's packages where we may, else through Playwright. */
import { spawnSync } from 'node:child_process';
import { findChromium } from './chromium.mjs';

const run = (program, ...args) =>
  spawnSync(program, args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });

if (!findChromium() && process.getuid?.() === 0) {
  run('apt-get', 'update');
  run('apt-get', 'install', '--yes', '--no-install-recommends', 'chromium', 'fonts-noto-cjk');
}
if (!findChromium()) run('playwright-core', 'install', 'chromium');
if (!findChromium()) throw new Error('Chromium could not be installed. Put one on PATH and run this again.');
