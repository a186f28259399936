import { ToolError } from '../errors.ts';
import type { Job, JobResults, Services } from './protocol.ts';
import { Slots } from './slots.ts';
import type { Thread } from './thread.ts';

/** A call keeps its thread while a person decides, so this is well above the calls that compute at once. */
const MOST_THREADS = 32;
const MOST_IDLE = 2;
/** An idle thread collects no garbage, so one whose instance grew past this is not kept. */
const MOST_IDLE_MEMORY_BYTES = 64 << 20;
/** Each instance leaves a few kilobytes outside the heap, which go only with its thread. */
const MOST_JOBS = 250;

export class Pool {
  readonly #start: () => Thread;
  readonly #slots = new Slots(MOST_THREADS);
  readonly #stopping = new Set<Promise<void>>();
  #idle: Thread[] = [];

  constructor(start: () => Thread) {
    this.#start = start;
  }

  run<J extends Job>(
    job: J,
    services: Partial<Services>,
    signal: AbortSignal,
  ): Promise<JobResults[J['run']]> {
    return this.#slots.run(signal, async () => {
      this.#idle = this.#idle.filter((thread) => thread.alive);
      const thread = this.#idle.pop() ?? this.#start();
      const { result, memoryBytes } = await thread
        .run(job, services, signal)
        .catch(async (thrown: unknown) => {
          await thread.stop();
          throw thrown;
        });
      const isLean = memoryBytes <= MOST_IDLE_MEMORY_BYTES && thread.jobs < MOST_JOBS;
      if (this.#idle.length < MOST_IDLE && isLean) this.#idle.push(thread);
      else this.#retire(thread);
      // Starts the successor now, so that the next call need not wait for it.
      if (this.#idle.length === 0) this.#idle.push(this.#start());
      if (result.tag === 'err') throw new ToolError(result.val);
      return result.val as JobResults[J['run']];
    });
  }

  /** Stops the idle threads. Busy ones are stopped through their job's signal. */
  async drain(): Promise<void> {
    for (const thread of this.#idle.splice(0)) this.#retire(thread);
    await Promise.all(this.#stopping);
  }

  #retire(thread: Thread): void {
    const stopping = thread.stop().finally(() => this.#stopping.delete(stopping));
    this.#stopping.add(stopping);
  }
}
