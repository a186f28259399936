import type { Exchange, Reply } from '../engine/protocol.ts';
import { Slots } from '../engine/slots.ts';
import { codeOf, messageOf } from '../errors.ts';
import type { Http } from '../world.ts';
import type { Outgoing, Transport } from './transports.ts';

const MOST_IN_FLIGHT = 16;
const UPLOAD_CHUNK_BYTES = 64 << 10;
/** Bytes in socket buffers move unseen. They are given the time that they take on a slow link. */
const SLOW_LINK_BYTES_PER_MS = 64;
const SOCKET_BUFFER_BYTES = 8 << 20;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Failures that come before the first byte of a request: the name, the connection, the certificate. */
const EARLY_SYSTEM_CALLS = new Set<unknown>(['getaddrinfo', 'connect']);
const EARLY_CODES = /^UND_ERR_CONNECT_TIMEOUT$|CERT|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$/;

/** Keeps HTTP exchanges within their limits, and says how they failed. */
export class Network {
  readonly #slots = new Slots(MOST_IN_FLIGHT);
  readonly #transport: Transport;
  #uploads = 0;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  send(exchange: Exchange, signal: AbortSignal): Promise<Reply> {
    return this.#slots.run(signal, async () => {
      const controller = new AbortController();
      const abort = () => controller.abort();
      const watch = new StallWatch(exchange.stallMs, abort, () => Math.max(this.#uploads, 1));
      const upload = Number(exchange.body.length > UPLOAD_CHUNK_BYTES);
      this.#uploads += upload;
      signal.addEventListener('abort', abort);
      try {
        return await perform(this.#transport, exchange, watch, controller.signal);
      } catch (thrown) {
        if (watch.stalled) return failed('stalled', true, `nothing moved for ${exchange.stallMs / 1000} s`);
        const cause = rootCause(thrown);
        const causes: unknown[] = cause instanceof AggregateError ? cause.errors : [cause];
        return failed('network', !causes.every(cameEarly), causes.map(messageOf).join('; '));
      } finally {
        this.#uploads -= upload;
        watch.stop();
        signal.removeEventListener('abort', abort);
      }
    });
  }
}

async function perform(
  transport: Transport,
  { method, url, headers, body, maxReplyBytes }: Exchange,
  watch: StallWatch,
  signal: AbortSignal,
): Promise<Reply> {
  const sent = body.length > 0 ? watchedUpload(body, watch) : undefined;
  const reply = await transport({ method, url, headers, body: sent, length: body.length, signal });
  watch.received();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of reply.body) {
    watch.received();
    length += chunk.length;
    if (length > maxReplyBytes) {
      return failed('too-large', true, `the reply is larger than ${maxReplyBytes} bytes`);
    }
    chunks.push(chunk);
  }
  return { tag: 'ok', val: { ...reply, body: joined(chunks, length) } };
}

/** A large body goes in chunks, since each one taken shows that the upload moves. */
function watchedUpload(body: Uint8Array, watch: StallWatch): Outgoing['body'] {
  async function* inChunks() {
    for (let offset = 0; offset < body.length; offset += UPLOAD_CHUNK_BYTES) {
      watch.queued(UPLOAD_CHUNK_BYTES);
      yield body.subarray(offset, offset + UPLOAD_CHUNK_BYTES);
    }
  }
  if (body.length > UPLOAD_CHUNK_BYTES) return inChunks();
  watch.queued(body.length);
  return body;
}

/** Unlike `Buffer.concat`, this never shares its buffer, so the result can move to the worker. */
function joined(chunks: Uint8Array[], length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

class StallWatch {
  stalled = false;
  readonly #stallMs: number;
  readonly #onStall: () => void;
  /** How many uploads share the link. */
  readonly #sharers: () => number;
  #drainedAt = 0;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(stallMs: number, onStall: () => void, sharers: () => number) {
    this.#stallMs = stallMs;
    this.#onStall = onStall;
    this.#sharers = sharers;
    this.#restart(0);
  }

  queued(bytes: number): void {
    const now = performance.now();
    const backlogMs = Math.max(this.#drainedAt - now, 0) + (bytes * this.#sharers()) / SLOW_LINK_BYTES_PER_MS;
    const allowanceMs = Math.min(backlogMs, (SOCKET_BUFFER_BYTES * this.#sharers()) / SLOW_LINK_BYTES_PER_MS);
    this.#drainedAt = now + allowanceMs;
    this.#restart(allowanceMs);
  }

  received(): void {
    this.#restart(0);
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #restart(allowanceMs: number): void {
    if (this.#stopped) return;
    const stall = () => {
      this.stalled = true;
      this.#onStall();
    };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(stall, Math.min(this.#stallMs + allowanceMs, LONGEST_TIMER_MS));
  }
}

/** `fetch` wraps a proxy's refusal twice, and the outer errors say only that the request was cancelled. */
function rootCause(thrown: unknown): unknown {
  return thrown instanceof Error && thrown.cause ? rootCause(thrown.cause) : thrown;
}

function cameEarly(cause: unknown): boolean {
  const inSystemCall = cause instanceof Error && 'syscall' in cause && EARLY_SYSTEM_CALLS.has(cause.syscall);
  return inSystemCall || EARLY_CODES.test(codeOf(cause));
}

function failed(kind: Http.FailureKind, maybeSent: boolean, detail: string): Reply {
  return { tag: 'err', val: { kind, maybeSent, detail } };
}
