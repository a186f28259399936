/** The worker thread's entry: runs each job in a fresh instance of the component. */
import { parentPort } from 'node:worker_threads';
import { Keyring } from '../capabilities/credentials.ts';
import type { FromWorker, Job } from '../engine/protocol.ts';
import { MAY_HAVE_LANDED } from '../errors.ts';
import { MEMORY_BYTES } from '../limits.ts';
import type { Tools } from '../world.ts';
import { post } from './bridge.ts';
import { importsFor } from './imports.ts';
import { Instance } from './instance.ts';

type Pages = Instance<{ tools: typeof Tools }>;

parentPort!.on('message', (job: Job) => post(run(job)));

function run(job: Job): FromWorker {
  const keyring = new Keyring(job.run === 'call' ? job.grant.bindings : []);
  const instance: Pages = new Instance('pages', importsFor(job, keyring));
  try {
    const val = invoke(instance.exports.tools, job, keyring);
    return { result: { tag: 'ok', val }, memoryBytes: instance.memoryBytes };
  } catch (thrown) {
    // The bindings throw the component's own error as a plain record.
    const { code, message, hint } =
      thrown instanceof Error ? trapped(instance, thrown) : (thrown as Tools.Error);
    const val = { code, message: keyring.blank(message), hint: keyring.blank(hint) };
    return { result: { tag: 'err', val }, memoryBytes: instance.memoryBytes };
  }
}

function invoke(tools: typeof Tools, job: Job, keyring: Keyring) {
  if (job.run === 'describe') return tools.describe(job.config, job.caller);
  if (job.run === 'grantFor') return tools.grantFor(job.tool, job.config);
  const { value, text, meta } = tools.call(job.tool, job.arguments, job.config, job.caller);
  return {
    value: keyring.blankJson(value),
    text: keyring.blank(text),
    meta: meta && keyring.blankJson(meta),
  };
}

function trapped(instance: Pages, trap: Error): Tools.Error {
  if (instance.ranOutOfMemory) {
    return {
      code: 'out-of-memory',
      message: `The call needed more than ${MEMORY_BYTES >> 20} MiB of memory, and was stopped.`,
      hint: `Try a smaller input. ${MAY_HAVE_LANDED}`,
    };
  }
  return {
    code: 'trap',
    message: `The component crashed: ${instance.explain(trap)}`,
    hint: `This is a fault in dsh-pages: please report it with this message. ${MAY_HAVE_LANDED}`,
  };
}
