/** Measurements that need a process of their own, in which nothing has been compiled or allocated yet. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { cleanEnvironment } from '../support/environment.mjs';
import { finished } from '../support/process.mjs';
import { median, timed } from './measure.mjs';

const MIB = 1 << 20;

export async function inFreshProcess(job, ...parameters) {
  // Through a shell that forks, as a direct child would start with this process's peak memory as its own.
  const args = [
    '-c',
    '"$@"; exit',
    'sh',
    process.execPath,
    import.meta.filename,
    job,
    JSON.stringify(parameters),
  ];
  const { status, stdout, stderr } = await finished(spawn('sh', args, { env: cleanEnvironment() }));
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** An idle worker keeps no process alive, so nothing needs closing. */
async function engineFor(setup) {
  const { startEngine } = await import('./rig.mjs');
  return startEngine({ after() {} }, setup);
}

const JOBS = {
  /** The component is loaded, as DSH loads it soon after it starts. */
  async firstCallMs(setup, ...request) {
    const engine = await engineFor(setup);
    await Promise.all([engine.load(), fetch('data:,')]);
    return timed(() => engine.call(...request));
  },

  async loadAndCallMs(setup, ...request) {
    return timed(async () => (await engineFor(setup)).call(...request));
  },

  async loadAndHighlightMs(path) {
    return timed(async () => (await import('./peers.mjs')).withHighlighting(readFileSync(path, 'utf8')));
  },

  async peakMiB(setup, ...request) {
    await (await engineFor(setup)).call(...request);
    return process.resourceUsage().maxRSS / 1024;
  },

  /** The median resident memory during each of `rounds` rounds of 1,000 calls. */
  async residentMiB(setup, rounds, ...request) {
    const engine = await engineFor(setup);
    const medians = [];
    for (let round = 0; round < rounds; round += 1) {
      const samples = [];
      for (let call = 0; call < 1000; call += 1) {
        await engine.call(...request);
        samples.push(process.memoryUsage.rss() / MIB);
      }
      medians.push(median(samples));
    }
    return medians;
  },
};

if (import.meta.main)
  console.log(JSON.stringify(await JOBS[process.argv[2]](...JSON.parse(process.argv[3]))));
