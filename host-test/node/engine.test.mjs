import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { PROBE_COMPONENTS, scratchFolder, writeFiles } from '../support/paths.mjs';
import { probe, probeEngine } from '../support/probe.mjs';
import { serve } from '../support/server.mjs';

const ASK = { op: 'ask', question: 'Publish?' };
const COUNT = { op: 'count' };
const DRAW = { op: 'draw', source: 'graph TD; Start-->Finish', id: 'd1' };
const never = () => new Promise(() => {});

test('each call has a fresh instance', async (t) => {
  const engine = probeEngine(t);
  assert.deepEqual(await probe(engine, [COUNT, COUNT]), [1, 2]);
  assert.deepEqual(await probe(engine, [COUNT]), [1]);
});

for (const [step, code, message] of [
  [{ op: 'trap' }, 'trap', /unreachable/],
  [{ op: 'panic' }, 'trap', /the probe was told to panic/],
  [{ op: 'recurse' }, 'trap', /stack|out of bounds/],
  [{ op: 'allocate', mebibytes: 1100 }, 'out-of-memory', /1024 MiB/],
]) {
  test(`${step.op} fails its own call with a cause and a hint, and the next call works`, async (t) => {
    const engine = probeEngine(t);
    await assert.rejects(probe(engine, [step]), { code, message, hint: /\w/ });
    assert.deepEqual(await probe(engine, [COUNT]), [1]);
  });
}

test('a call may use most of the memory cap', async (t) => {
  assert.deepEqual(await probe(probeEngine(t), [{ op: 'allocate', mebibytes: 900 }]), [900]);
});

test('an endless loop meets the deadline, and the next call works', async (t) => {
  const engine = probeEngine(t, { deadlines: { runningMs: 1500 } });
  await assert.rejects(probe(engine, [{ op: 'spin' }]), { code: 'deadline' });
  assert.deepEqual(await probe(engine, [COUNT]), [1]);
});

test('waiting for a person, a timer or a server does not count as running', async (t) => {
  const engine = probeEngine(t, { deadlines: { runningMs: 1500 } });
  const { origin } = await serve(t, (_, response) => setTimeout(() => response.end('late'), 1600));
  const [[answer], [slept], [[reply]]] = await Promise.all([
    probe(engine, [ASK], { ask: () => sleep(1600, 'allowed') }),
    probe(engine, [{ op: 'sleep', ms: 1600 }]),
    probe(engine, [{ op: 'fetch', batch: [{ url: origin }] }], { grant: { origins: [origin] } }),
  ]);
  assert.deepEqual([answer, slept, reply.text], ['allowed', null, 'late']);
});

test('the overall bound ends a long sleep, but not a wait for a person', async (t) => {
  const engine = probeEngine(t, { deadlines: { overallMs: 1500 } });
  const asking = probe(engine, [ASK], { ask: () => sleep(1600, 'allowed') });
  await assert.rejects(probe(engine, [{ op: 'sleep', ms: 600_000 }]), { code: 'deadline' });
  assert.deepEqual(await asking, ['allowed']);
});

test('cancelling stops a computing call, and the next call works', async (t) => {
  const engine = probeEngine(t);
  const controller = new AbortController();
  const progress = () => void setTimeout(() => controller.abort(), 20);
  const steps = [{ op: 'progress', message: 'starting' }, { op: 'spin' }];
  await assert.rejects(probe(engine, steps, { signal: controller.signal, progress }), { code: 'cancelled' });
  assert.deepEqual(await probe(engine, [COUNT]), [1]);
});

test('cancelling closes the requests in flight, and sends none that were queued', async (t) => {
  const controller = new AbortController();
  const closings = [];
  const { origin } = await serve(t, (_, response) => {
    if (closings.push(once(response, 'close')) === 16) controller.abort();
  });
  const batch = Array.from({ length: 40 }, () => ({ url: origin }));
  const running = probe(probeEngine(t), [{ op: 'fetch', batch }], {
    grant: { origins: [origin] },
    signal: controller.signal,
  });
  await assert.rejects(running, { code: 'cancelled' });
  await Promise.all(closings);
  assert.equal(closings.length, 16);
});

test('cancelling withdraws the question', async (t) => {
  const controller = new AbortController();
  let question;
  const ask = (_text, _personOnly, signal) => {
    question = signal;
    controller.abort();
    return never();
  };
  await assert.rejects(probe(probeEngine(t), [ASK], { ask, signal: controller.signal }), {
    code: 'cancelled',
  });
  assert.equal(question.aborted, true);
});

test('an approver that fails has not approved', async (t) => {
  const ask = () => Promise.reject(new Error('no turn is open'));
  assert.deepEqual(await probe(probeEngine(t), [ASK], { ask }), ['unavailable']);
});

test('calls do not wait for each other’s approval', async (t) => {
  const engine = probeEngine(t);
  const allAsked = Promise.withResolvers();
  let asked = 0;
  const ask = () => {
    if (++asked === 6) allAsked.resolve('allowed');
    return allAsked.promise;
  };
  const answers = await Promise.all(Array.from({ length: 6 }, () => probe(engine, [ASK], { ask })));
  assert.deepEqual(answers.flat(), Array(6).fill('allowed'));
});

test('closing cancels every call and leaves no worker', async (t) => {
  const engine = probeEngine(t);
  const asked = Promise.withResolvers();
  const waiting = probe(engine, [ASK], { ask: () => never(asked.resolve()) });
  await asked.promise;
  await probe(engine, [COUNT]);
  assert.equal(process.report.getReport().workers.length, 2);

  await Promise.all([assert.rejects(waiting, { code: 'cancelled' }), engine.close()]);
  assert.equal(process.report.getReport().workers.length, 0);
  await assert.rejects(probe(engine, [COUNT]), { code: 'cancelled' });
});

test('a held credential is blanked from questions, results and errors', async (t) => {
  const engine = probeEngine(t);
  const workspace = await writeFiles(scratchFolder(), { 'a.txt': 'key=a-held-value;' });
  const questions = [];
  const options = {
    workspace,
    grant: { bindings: [{ name: 'token', secret: { named: 'TOKEN' } }] },
    secrets: async () => ({ value: 'a-held-value\r\n', source: 'env' }),
    ask: async (question) => (questions.push(question), 'refused'),
  };
  const [file] = await probe(
    engine,
    [
      { op: 'read', path: 'a.txt' },
      { op: 'ask', question: 'a-held-value?' },
    ],
    options,
  );
  assert.deepEqual([file.text, questions], ['key=************;', ['************?']]);
  await assert.rejects(probe(engine, [{ op: 'a-held-value' }], options), {
    message: /unknown variant `\*{12}`/,
  });
});

test('a diagram is drawn, and a bad one is an error of its own', async (t) => {
  const [good, bad, again] = await probe(probeEngine(t), [DRAW, { ...DRAW, source: 'not a diagram' }, DRAW]);
  assert.match(good.svg, /<svg[^]*Finish/);
  assert.equal(typeof bad.error, 'string');
  assert.deepEqual(again, good);
});

/** The probe, with a diagram component whose `draw` has the given body. */
async function withDiagramThat(body) {
  const components = scratchFolder();
  cpSync(join(PROBE_COMPONENTS, 'pages'), join(components, 'pages'), { recursive: true });
  return writeFiles(components, {
    'diagram/bindings.cjs': `exports.instantiate = () => ({ diagrams: { draw() { ${body} } } });`,
  });
}

test('a diagram that traps costs only itself', async (t) => {
  const components = await withDiagramThat('throw new WebAssembly.RuntimeError("unreachable")');
  const results = await probe(probeEngine(t, { components }), [DRAW, COUNT]);
  assert.deepEqual(results, [{ error: 'the diagram renderer failed: unreachable' }, 1]);
});

test('diagrams that never finish cost only themselves', async (t) => {
  // (module (func (export "f") (loop (br 0))))
  const loop = '0061736d0100000001040160000003020100070501016600000a0901070003400c000b0b';
  const components = await withDiagramThat(
    `new WebAssembly.Instance(new WebAssembly.Module(Buffer.from("${loop}", "hex"))).exports.f()`,
  );
  const engine = probeEngine(t, { components, deadlines: { diagramMs: 50, diagramsMs: 75 } });
  const [first, , third, count] = await probe(engine, [DRAW, DRAW, DRAW, COUNT]);
  assert.match(first.error, /too long/);
  assert.match(third.error, /all the time/);
  assert.equal(count, 1);
});

test('a damaged installation is an error with a next step', async (t) => {
  await assert.rejects(probe(probeEngine(t, { components: scratchFolder() }), [COUNT]), {
    code: 'host-failed',
    hint: /Reinstall/,
  });
});
