import type { IncomingMessage } from 'node:http';

export interface Outgoing {
  method: string;
  url: string;
  headers: [string, string][];
  /** A chunk is taken only when the socket has taken the last. */
  body: Uint8Array | AsyncIterable<Uint8Array> | undefined;
  /** Of the body, in bytes. */
  length: number;
  signal: AbortSignal;
}

export interface Incoming {
  status: number;
  headers: [string, string][];
  /** Decompressed. */
  body: AsyncIterable<Uint8Array> | Uint8Array[];
}

/** Moves one request and its reply. It keeps connections, and neither retries nor follows a redirect. */
export type Transport = (request: Outgoing) => Promise<Incoming>;

/** For a process that we share: DSH applies its proxy settings to the global `fetch`. */
export const viaFetch: Transport = async ({ url, body: given, length, ...request }) => {
  const { ReadableStream } = process.getBuiltinModule('node:stream/web');
  // `fetch` would copy each chunk of an iterable, and keep the copies to the end.
  const body = given === undefined || given instanceof Uint8Array ? given : ReadableStream.from(given);
  // `fetch` adds the length of bytes by itself, and undici 8 refuses a request that has it twice.
  if (body instanceof ReadableStream) request.headers = [...request.headers, ['content-length', `${length}`]];
  const response = await fetch(url, { ...request, body, redirect: 'manual', duplex: 'half' } as RequestInit);
  return { status: response.status, headers: [...response.headers], body: response.body ?? [] };
};

/** For a short-lived process, in which starting and stopping `fetch` would be a third of the time. */
export const viaNodeHttp: Transport = async ({ url, method, headers, body, length, signal }) => {
  const client = process.getBuiltinModule(url.startsWith('https:') ? 'node:https' : 'node:http');
  const { pipeline } = process.getBuiltinModule('node:stream');
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = client.request(url, { method, signal, headers: { 'accept-encoding': 'gzip' } }, resolve);
    for (const [name, value] of headers) request.appendHeader(name, value);
    if (body) request.setHeader('content-length', length);
    request.on('error', reject);
    // A server may answer before it has read the body, and then never read the rest.
    request.on('response', (early) => early.on('close', () => request.writableFinished || request.destroy()));
    if (body === undefined || body instanceof Uint8Array) request.end(body);
    else pipeline(body, request, () => {});
  });

  const gunzip = () => {
    const { constants, createGunzip } = process.getBuiltinModule('node:zlib');
    // A reply with no body, as to a HEAD, may still name an encoding.
    return pipeline(reply, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {});
  };
  return {
    status: reply.statusCode!,
    headers: Object.entries(reply.headersDistinct).map(([name, values]) => [name, values!.join(', ')]),
    body: reply.headers['content-encoding'] === 'gzip' ? gunzip() : reply,
  };
};
