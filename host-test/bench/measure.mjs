/** Timing, and the rows that a benchmark reports: `{ name, ours, peer, result, target, met }`. */

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The median of each contender. They take turns, so that a busy moment hits them alike. */
export async function inTurns({ runs, warmUps = 0 }, ...contenders) {
  const samples = contenders.map(() => []);
  for (let run = 0; run < warmUps + runs; run += 1) {
    for (const [index, measure] of contenders.entries()) samples[index].push(await measure(run));
  }
  return samples.map((values) => median(values.slice(warmUps)));
}

const figure = (value) => value.toLocaleString('en', { maximumFractionDigits: Math.abs(value) < 20 ? 1 : 0 });
export const amount = (value, unit = 'ms') => `${figure(value)} ${unit}`;

/** Ours is to be at least `target` times as fast as the peer. */
export function faster(name, ours, [peer, theirs], target) {
  const ratio = theirs / ours;
  const row = {
    name,
    ours: amount(ours),
    peer: `${amount(theirs)}, ${peer}`,
    // Rounded down, so that a near miss does not read as the target.
    result: `${figure(Math.floor(ratio * 10) / 10)}× as fast`,
  };
  return target ? { ...row, target: `≥ ${target}×`, met: ratio >= target } : row;
}

/** Ours is to take at most `target` milliseconds more than a floor. */
export function extra(name, ours, [floor, theirs], target) {
  const more = ours - theirs;
  const result = `${more < 0 ? '' : '+'}${amount(more)}`;
  const row = { name, ours: amount(ours), peer: `${amount(theirs)}, ${floor}`, result };
  return target ? { ...row, target: `≤ +${amount(target)}`, met: more <= target } : row;
}

export function atMost(name, ours, target, unit) {
  const row = { name, ours: amount(ours, unit) };
  return target ? { ...row, target: `≤ ${amount(target, unit)}`, met: ours <= target } : row;
}

/** Ten times the input is to cost at most ten times as much. */
export function linear(name, [usual, tenfold], unit) {
  const ratio = tenfold / usual;
  const peer = `${amount(usual, unit)}, a tenth of the input`;
  return {
    name,
    ours: amount(tenfold, unit),
    peer,
    result: `${figure(ratio)}× the cost`,
    target: '≤ 10×',
    met: ratio <= 10,
  };
}

export const TABLE_HEAD = '| Measure | Ours | Beside | Result | Target | Met |\n|---|--:|---|---|---|---|';

export function tableRow({ name, ours, peer = '', result = '', target = '', met }) {
  const verdict = { true: 'yes', false: '**no**' }[met] ?? '';
  return `| ${[name, ours, peer, result, target, verdict].join(' | ')} |`;
}
