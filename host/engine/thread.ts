import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { MAY_HAVE_LANDED, messageOf, ToolError } from '../errors.ts';
import type { Deadlines } from '../limits.ts';
import { Countdown } from './countdown.ts';
import type { Answer, FromWorker, Job, Reply, Services, Setup } from './protocol.ts';

type Finished = Extract<FromWorker, { result: unknown }>;
type Request = Exclude<FromWorker, Finished>;

/** One worker, seen from the main thread. It runs one job at a time. */
export class Thread {
  /** How many it has begun. */
  jobs = 0;
  readonly #worker: Worker;
  readonly #answers: MessagePort;
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  readonly #deadlines: Deadlines;
  #death: unknown;
  #onDeath: ((cause: unknown) => void) | undefined;

  constructor(script: string, components: string, deadlines: Deadlines) {
    const { port1, port2 } = new MessageChannel();
    const workerData: Setup = { components, deadlines, answers: port2, answered: this.#answered };
    this.#answers = port1;
    this.#deadlines = deadlines;
    // The worker needs neither the process's loaders nor its environment.
    this.#worker = new Worker(script, { workerData, transferList: [port2], execArgv: [], env: {} });
    this.#worker.on('error', (error) => this.#die(error));
    this.#worker.on('exit', (code) => this.#die(new Error(`its worker thread exited with status ${code}`)));
    this.#worker.unref();
  }

  get alive(): boolean {
    return this.#death === undefined;
  }

  /** After a rejection the worker may be anywhere in the job, and must be stopped. */
  async run(job: Job, services: Partial<Services>, signal: AbortSignal): Promise<Finished> {
    signal.throwIfAborted();
    this.jobs += 1;
    const { promise, resolve, reject } = Promise.withResolvers<Finished>();
    const { runningMs, overallMs } = this.#deadlines;
    const running = new Countdown(runningMs, () => reject(overran(`computed for ${runningMs / 1000} s`)));
    const overall = new Countdown(overallMs, () => reject(overran(`went on for ${overallMs / 1000} s`)));
    let over = false;

    const serve = async (request: Request) => {
      running.pause();
      if (request.service === 'ask') overall.pause();
      const answer = await perform(services, request);
      if (over) return;
      this.#answers.postMessage(answer, buffersOf(request, answer));
      Atomics.store(this.#answered, 0, 1);
      Atomics.notify(this.#answered, 0);
      running.resume();
      overall.resume();
    };
    const onMessage = (message: FromWorker) => {
      if ('result' in message) resolve(message);
      else serve(message).catch(reject);
    };
    const onAbort = () => reject(signal.reason);

    this.#onDeath = reject;
    signal.addEventListener('abort', onAbort);
    this.#worker.on('message', onMessage).ref();
    try {
      this.#worker.postMessage(job, []);
      running.resume();
      overall.resume();
      return await promise;
    } finally {
      over = true;
      running.pause();
      overall.pause();
      this.#onDeath = undefined;
      signal.removeEventListener('abort', onAbort);
      this.#worker.off('message', onMessage).unref();
    }
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
    this.#answers.close();
  }

  #die(cause: unknown): void {
    this.#death ??= cause;
    this.#onDeath?.(this.#death);
  }
}

/** A `ToolError` ends the call. Any other failure is the capability's to report. */
async function perform(services: Partial<Services>, { service, parameters }: Request): Promise<Answer> {
  try {
    return { value: await Reflect.apply(services[service]!, services, parameters) };
  } catch (thrown) {
    if (thrown instanceof ToolError) throw thrown;
    return { failure: messageOf(thrown) };
  }
}

/** Large bytes move to the worker, since copying them would hold up the main thread. */
function buffersOf({ service }: Request, answer: Answer): ArrayBuffer[] {
  if (!('value' in answer)) return [];
  if (service === 'readFile') return [(answer.value as Uint8Array<ArrayBuffer>).buffer];
  if (service !== 'send') return [];
  return (answer.value as Reply[]).flatMap((reply) =>
    reply.tag === 'ok' ? [reply.val.body.buffer as ArrayBuffer] : [],
  );
}

function overran(what: string): ToolError {
  return new ToolError({
    code: 'deadline',
    message: `The call ${what} without finishing, and was stopped.`,
    hint: `Try a smaller or simpler input. ${MAY_HAVE_LANDED}`,
  });
}
