import { randomUUID } from 'node:crypto';
import type { Door } from '../engine/door.ts';
import { ToolError } from '../errors.ts';
import type { Approval } from '../world.ts';
import type { PanelReply } from './protocol.ts';

/** How long a call is kept for a page that has stopped listening. An open question is then refused. */
const PATIENCE_MS = 10 * 60_000;

type Run = (person: Pick<Door, 'ask' | 'progress'>) => Promise<unknown>;

/** Carries running calls across requests, so that the plan a person confirms is the one that is applied. */
export class Relay {
  readonly #calls = new Map<string, RelayedCall>();

  start(run: Run): Promise<PanelReply> {
    const call = new RelayedCall(run, () => this.#calls.delete(call.id));
    this.#calls.set(call.id, call);
    return call.next();
  }

  resume(id: string, allowed: boolean): Promise<PanelReply> {
    const call = this.#calls.get(id);
    if (!call) {
      throw new ToolError({
        code: 'expired',
        message: 'This step waited too long, or DSH was restarted.',
        hint: 'Start it again.',
      });
    }
    call.answer(allowed ? 'allowed' : 'refused');
    return call.next();
  }

  close(): void {
    for (const call of this.#calls.values()) call.abandon();
  }
}

class RelayedCall {
  readonly id = randomUUID();
  readonly #forget: () => void;
  /** Only the latest news matters: nothing follows a question or an ending unprompted. */
  #news: PanelReply | undefined;
  #arrival = Promise.withResolvers<void>();
  #decide: ((answer: Approval.Answer) => void) | undefined;
  #questionWasShown = false;
  #abandoned = false;
  #patience: NodeJS.Timeout | undefined;

  constructor(run: Run, forget: () => void) {
    this.#forget = forget;
    const result = run({
      progress: (progress) => this.#tell({ call: this.id, progress }),
      ask: (question, personOnly) =>
        new Promise((decide) => {
          if (this.#abandoned) return decide('refused');
          this.#decide = decide;
          this.#tell({ call: this.id, question, personOnly });
        }),
    });
    result.then(
      (value) => this.#tell({ value }),
      (thrown: unknown) => this.#tell({ error: ToolError.from(thrown).toJSON() }),
    );
  }

  async next(): Promise<PanelReply> {
    clearTimeout(this.#patience);
    while (!this.#news) await this.#arrival.promise;
    const news = this.#news;
    this.#news = undefined;
    this.#questionWasShown = 'question' in news;
    if ('call' in news) this.#patience = setTimeout(() => this.abandon(), PATIENCE_MS).unref();
    else this.#forget();
    return news;
  }

  /** A question that the page has not been given yet cannot be answered. */
  answer(answer: Approval.Answer): void {
    if (this.#questionWasShown) this.#decide?.(answer);
    this.#questionWasShown = false;
  }

  /** What was already approved runs to its end. */
  abandon(): void {
    this.#abandoned = true;
    this.#decide?.('refused');
    this.#forget();
  }

  #tell(news: PanelReply): void {
    this.#news = news;
    this.#arrival.resolve();
    this.#arrival = Promise.withResolvers();
  }
}
