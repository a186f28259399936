import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unescape } from 'node:querystring';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, ToolError } from '../../errors.ts';
import type { Output } from '../session.ts';

type BuiltFile = Output<'preview'>['files'][number];

const LOOPBACK = '127.0.0.1';
/** A published page lies in a folder too, so an address that would break there breaks here. */
const BASE = '/preview/';
const NEXT_CHANGE = '/next-change';
/** Any other name could be a web site's, pointed at this machine. */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
const PROLOGUE = /^\uFEFF?(\s|<!--.*?-->|<\?.*?>)*(<!doctype[^>]*>)?/is;

/** Serves one bundle from memory. It never reads the disk. */
export class PreviewServer {
  readonly #server = createServer((request, response) => this.#answer(request, response));
  readonly #waiting = new Set<ServerResponse>();
  #files = new Map<string, BuiltFile>();
  #version = 0;

  constructor(files: BuiltFile[]) {
    this.replace(files);
  }

  /** Resolves to the page's address. */
  async listen(port: number): Promise<string> {
    try {
      await once(this.#server.listen(port, LOOPBACK), 'listening');
    } catch (thrown) {
      throw new ToolError({
        code: 'port-unavailable',
        message: `Port ${port} cannot be used: ${messageOf(thrown)}`,
        hint: 'Choose another with --port, or leave it out to get a free one.',
      });
    }
    return `http://${LOOPBACK}:${(this.#server.address() as AddressInfo).port}${BASE}`;
  }

  /** Reloads the open pages and returns true, unless the files are the same. */
  replace(files: BuiltFile[]): boolean {
    const byName = new Map(files.map((file) => [file.name, file]));
    if (isDeepStrictEqual(byName, this.#files)) return false;
    this.#files = byName;
    this.#version += 1;
    for (const response of this.#waiting) response.end();
    return true;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    response.setHeader('cache-control', 'no-store').setHeader('x-content-type-options', 'nosniff');
    const refuse = (status: number, why: string) =>
      response.writeHead(status, { 'content-type': 'text/plain' }).end(why);
    const redirect = (location: string) => response.writeHead(302, { location }).end();
    const [path = '', query] = request.url!.split('?');
    const name = path.startsWith(BASE) ? unescape(path.slice(BASE.length)) : undefined;
    const file = name === undefined ? undefined : this.#find(name);

    if (!LOCAL_HOST.test(request.headers.host ?? '')) refuse(403, 'The preview answers only to localhost.');
    else if (request.method !== 'GET' && request.method !== 'HEAD') refuse(405, 'The preview is read-only.');
    else if (path === NEXT_CHANGE) this.#endOnChange(response, Number(query));
    else if (file) this.#send(file, request, response);
    else if (path === '/' || `${path}/` === BASE) redirect(BASE);
    else if (name !== undefined && this.#files.has(`${name}/index.html`)) redirect(`${path}/`);
    else refuse(404, 'This file would not be published.');
  }

  /** As GitHub Pages looks for it. */
  #find(name: string): BuiltFile | undefined {
    if (name === '' || name.endsWith('/')) return this.#files.get(`${name}index.html`);
    return this.#files.get(name) ?? this.#files.get(`${name}.html`);
  }

  /** Only a page that a browser opens gets the reload script. It runs before the page's own policy applies. */
  #send({ mediaType, base64 }: BuiltFile, request: IncomingMessage, response: ServerResponse): void {
    const bytes = Buffer.from(base64, 'base64');
    const isOpened = mediaType === 'text/html' && request.headers['sec-fetch-dest'] === 'document';
    const script = `<script>fetch("${NEXT_CHANGE}?${this.#version}").then(r => r.text()).then(() => location.reload(), () => {})</script>`;
    response.setHeader(
      'content-type',
      mediaType.startsWith('text/') ? `${mediaType}; charset=utf-8` : mediaType,
    );
    response.end(isOpened ? bytes.toString().replace(PROLOGUE, `$&${script}`) : bytes);
  }

  #endOnChange(response: ServerResponse, seen: number): void {
    if (seen !== this.#version) return void response.end();
    this.#waiting.add(response.on('close', () => this.#waiting.delete(response)));
    response.flushHeaders();
  }
}
