/** A timer that can be paused. It starts paused. */
export class Countdown {
  #leftMs: number;
  #running: { since: number; timer: NodeJS.Timeout } | undefined;
  readonly #expire: () => void;

  constructor(ms: number, expire: () => void) {
    this.#leftMs = ms;
    this.#expire = expire;
  }

  resume(): void {
    this.#running ??= {
      since: performance.now(),
      timer: setTimeout(this.#expire, Math.max(this.#leftMs, 0)),
    };
  }

  pause(): void {
    if (!this.#running) return;
    clearTimeout(this.#running.timer);
    this.#leftMs -= performance.now() - this.#running.since;
    this.#running = undefined;
  }
}
