import type { IncomingMessage } from 'node:http';

export interface Outgoing {
  method: string;
  url: string;
  headers: [string, string][];
  /** A chunk is taken only when the socket has taken the last. */
  body: Uint8Array | AsyncIterable<Uint8Array> | undefined;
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
export const viaFetch: Transport = async ({ url, body: given, ...request }) => {
  const { ReadableStream } = process.getBuiltinModule('node:stream/web');
  // `fetch` would copy each chunk of an iterable, and keep the copies to the end.
  const body = given === undefined || given instanceof Uint8Array ? given : ReadableStream.from(given);
  const response = await fetch(url, { ...request, body, redirect: 'manual', duplex: 'half' } as RequestInit);
  return { status: response.status, headers: [...response.headers], body: response.body ?? [] };
};

/** For a short-lived process, in which starting and stopping `fetch` would be a third of the time. */
export const viaNodeHttp: Transport = async ({ url, method, headers, body, signal }) => {
  const client = process.getBuiltinModule(url.startsWith('https:') ? 'node:https' : 'node:http');
  const { pipeline } = process.getBuiltinModule('node:stream');
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = client.request(url, { method, signal, headers: { 'accept-encoding': 'gzip' } }, resolve);
    for (const [name, value] of headers) request.appendHeader(name, value);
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
