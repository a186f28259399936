/**
 * The test equipment refuses what is not loopback. Each attempt is pinned to a server of the test's
 * own, so nothing leaves this machine even if a guard fails.
 */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { test } from 'node:test';
import { launchChromium } from '../support/chromium.mjs';
import { cleanEnvironment } from '../support/environment.mjs';
import { isLoopback } from '../support/loopback-only.cjs';
import { finished } from '../support/process.mjs';
import { serve } from '../support/server.mjs';

async function countingServer(t) {
  const { server, port } = await serve(t, (_, response) => response.writeHead(404).end());
  const seen = { port, connections: 0 };
  server.on('connection', () => (seen.connections += 1));
  return seen;
}

const run = (program, ...args) => finished(spawn(program, args, { env: cleanEnvironment() }));

function request(protocol, host, port) {
  const lookup = (_name, _options, answer) => answer(null, [{ address: '127.0.0.1', family: 4 }]);
  return new Promise((resolve) => {
    process
      .getBuiltinModule(protocol)
      .get({ host, port, lookup }, (response) => resolve(response.resume().statusCode))
      .on('error', (error) => resolve(error.message));
  });
}

test('loopback is told from its look-alikes', () => {
  for (const host of ['127.0.0.1', '127.8.9.1', '::1', 'localhost']) assert.ok(isLoopback(host), host);
  for (const host of ['127.0.0.1.invalid', 'localhost.invalid', '0.0.0.0', '192.0.2.1', '::'])
    assert.ok(!isLoopback(host), host);
});

test('a test, and a Node that it starts, refuse another host', async (t) => {
  const server = await countingServer(t);
  for (const protocol of ['http', 'https']) {
    assert.match(await request(protocol, 'pages.invalid', server.port), /only loopback/);
    const script = `(${request})('${protocol}', 'pages.invalid', ${server.port}).then(console.log)`;
    assert.match((await run(process.execPath, '--eval', script)).stdout, /only loopback/);
  }
  assert.equal(server.connections, 0);
  assert.equal(await request('http', 'localhost', server.port), 404);
});

test('git refuses another host', async (t) => {
  const server = await countingServer(t);
  const pinned = `http.curloptResolve=pages.invalid:${server.port}:127.0.0.1`;
  const list = (host) => run('git', '-c', pinned, 'ls-remote', `http://${host}:${server.port}/a.git`);
  assert.notEqual((await list('pages.invalid')).status, 0);
  assert.equal(server.connections, 0);
  await list('127.0.0.1');
  assert.ok(server.connections > 0);
});

test('the browser refuses another host', async (t) => {
  const server = await countingServer(t);
  const browser = await launchChromium();
  t.after(() => browser.close());
  // Without the guard, Chromium takes any name under localhost for this machine.
  await assert.rejects(
    (await browser.newPage()).goto(`http://pages.localhost:${server.port}/`),
    /NAME_NOT_RESOLVED/,
  );
  assert.equal(server.connections, 0);
});
