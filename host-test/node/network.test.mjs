import assert from 'node:assert/strict';
import { buffer } from 'node:stream/consumers';
import { suite, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { viaFetch, viaNodeHttp } from '../../dist/host/index.js';
import { probe, probeEngine } from '../support/probe.mjs';
import { serve } from '../support/server.mjs';

/** Sends each batch in turn, and returns all the replies. */
async function sendBy(transport, t, origin, ...batches) {
  const steps = batches.map((batch) => ({
    op: 'fetch',
    batch: batch.map((request) => ({ url: origin, ...request })),
  }));
  return (await probe(probeEngine(t, { transport }), steps, { grant: { origins: [origin] } })).flat();
}

for (const transport of [viaFetch, viaNodeHttp])
  suite(transport.name, () => checkLimits(sendBy.bind(undefined, transport)));

function checkLimits(send) {
  test('an upload may take far longer than its stall limit, and has a Content-Length', async (t) => {
    const body = 'x'.repeat(14_000_000);
    const { origin } = await serve(t, async (request, response) => {
      let length = 0;
      for await (const chunk of request) {
        length += chunk.length;
        await sleep(chunk.length / 4000);
      }
      response.end(
        JSON.stringify([length, request.headers['content-length'], request.headers['transfer-encoding']]),
      );
    });
    const [reply] = await send(t, origin, [{ method: 'POST', body, stallMs: 300 }]);
    assert.deepEqual(JSON.parse(reply.text), [14_000_000, '14000000', null]);
  });

  test('uploads that share a slow link wait for their share of it', async (t) => {
    // One alone is given about 2 s, and the eight together take 3 s.
    const { origin } = await serve(t, async (request, response) => {
      await Promise.all([buffer(request), sleep(3000)]);
      response.end('stored');
    });
    const uploads = Array.from({ length: 8 }, () => ({
      method: 'POST',
      body: 'x'.repeat(70_000),
      stallMs: 100,
    }));
    const replies = await send(t, origin, uploads);
    assert.deepEqual(new Set(replies.map(({ text }) => text)), new Set(['stored']));
  });

  test('an upload that is never answered has stalled', async (t) => {
    const { origin } = await serve(t, () => {});
    const [reply] = await send(t, origin, [{ method: 'POST', body: 'x'.repeat(70_000), stallMs: 100 }]);
    assert.deepEqual([reply.error, reply.maybeSent], ['stalled', true]);
  });

  test('a refusal of a large upload is a reply', async (t) => {
    const { origin } = await serve(t, (request, response) =>
      buffer(request).then(() => response.writeHead(401).end('no')),
    );
    const [reply] = await send(t, origin, [{ method: 'POST', body: 'x'.repeat(200_000) }]);
    assert.deepEqual([reply.status, reply.text], [401, 'no']);
  });

  test('a large batch has at most 16 requests in flight', async (t) => {
    const waiting = [];
    let most = 0;
    const { origin } = await serve(t, (request, response) => {
      most = Math.max(
        most,
        waiting.push(() => response.end(request.url)),
      );
      if (waiting.length === 16) setTimeout(() => waiting.splice(0).forEach((answer) => answer()), 30);
    });
    const paths = Array.from({ length: 64 }, (_, index) => `/${index}`);
    const replies = await send(
      t,
      origin,
      paths.map((path) => ({ url: origin + path })),
    );
    assert.deepEqual(
      replies.map(({ text }) => text),
      paths,
    );
    assert.equal(most, 16);
  });

  test('connections are reused', async (t) => {
    const ports = new Set();
    const { origin } = await serve(t, (request, response) =>
      response.end(`${ports.add(request.socket.remotePort).size}`),
    );
    const replies = await send(t, origin, ...Array.from({ length: 10 }, () => [{}]));
    assert.ok(Number(replies.at(-1).text) <= 2, `ten requests in turn took ${ports.size} connections`);
  });

  test('the cap on a reply applies after decompression', async (t) => {
    const { origin } = await serve(t, (_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(100_000))),
    );
    const [within, beyond] = await send(t, origin, [{ maxReplyBytes: 100_000 }, { maxReplyBytes: 99_999 }]);
    assert.deepEqual([within.text.length, beyond.error], [100_000, 'too-large']);
  });

  test('a reply with an encoding and no body is a reply', async (t) => {
    const { origin } = await serve(t, (_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(),
    );
    const [reply] = await send(t, origin, [{ method: 'HEAD' }]);
    assert.deepEqual([reply.status, reply.text], [200, '']);
  });
}

test('by default, requests go through the main thread’s global fetch, where DSH applies its proxy', async (t) => {
  const { origin } = await serve(t, (_, response) => response.end('direct'));
  t.mock.method(globalThis, 'fetch', async () => new Response('proxied'));
  assert.equal((await sendBy(undefined, t, origin, [{}]))[0].text, 'proxied');
});
