/**
 * A stand-in for the page and the connection of DSH 0.1.7 and 0.2, written from their published
 * types. It differs from 0.1.0-rc.8 in these ways:
 *
 * - routes are registered with `connection.fetch`, and `rpc.handle` throws;
 * - the page may be served under a path, so the route's address is relative to the document;
 * - the slots `sidebar.panellist` and `main` give a plugin a page of its own.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ROOT } from './paths.mjs';
import { serve } from './server.mjs';

const BASE = '/mounted';
const MODULES = join(ROOT, 'host-test', 'dsh', 'node_modules');

/** Adds the panels' row to a `startNewerDsh`, and serves the page. */
export async function serveNewerPage(t, { ctx }) {
  const routes = new Map();
  ctx.provide('connection', {
    fetch: { register: (route) => routes.set(route.path, route) && (async () => routes.delete(route.path)) },
    rpc: {
      handle() {
        throw new Error('cannot get property "webServer" without inject');
      },
    },
  });
  const row = await ctx.plugin(await import('../../dist/host/panels.js'));
  t.after(() => row.dispose());

  const scripts = {
    '/react.js': readFileSync(join(MODULES, 'react', 'umd', 'react.production.min.js')),
    '/react-dom.js': readFileSync(join(MODULES, 'react-dom', 'umd', 'react-dom.production.min.js')),
    '/shell.js': `(${shell})()`,
    '/client.js': readFileSync(join(ROOT, 'dist', 'client', 'client.js')),
  };
  const tags = Object.keys(scripts).map((path) => `<script src="${path}"></script>`);

  const { origin } = await serve(t, async (request, response) => {
    const { url, method, headers } = request;
    const route = url.startsWith(BASE) && routes.get(url.slice(BASE.length));
    if (route && route.methods.includes(method)) {
      const reply = await route.fetch(
        new Request(origin + url, { method, headers, body: await buffer(request) }),
      );
      response.writeHead(reply.status).end(await reply.text());
    } else if (url === `${BASE}/`) {
      response.end(`<!doctype html><meta charset="utf-8"><div id="root"></div>${tags.join('')}`);
    } else {
      response.writeHead(url in scripts ? 200 : 404).end(scripts[url]);
    }
  });
  return { url: `${origin}${BASE}/`, routes, row };
}

/** Runs in the browser. */
function shell() {
  const { React, ReactDOM } = globalThis;
  const h = React.createElement;
  const jsx = (type, props, key) => h(type, { ...props, key });
  const plain = (tag) => (props) => h(tag, { ...props, icon: undefined, active: undefined });
  const modules = {
    react: React,
    'react/jsx-runtime': { jsx, jsxs: jsx, Fragment: React.Fragment },
    '@deepseek-ai/dsh-client-ui-primitives': {
      Button: plain('button'),
      Pill: plain('button'),
      Input: plain('input'),
      StateDot: () => null,
    },
  };

  const root = ReactDOM.createRoot(document.querySelector('#root'));
  const entries = new Set();
  const dictionaries = {};
  let selected;

  function draw() {
    const inSlot = (slot) => [...entries].filter(({ name }) => name === slot);
    const select = (id) => () => {
      selected = id;
      draw();
    };
    const panel = inSlot('main').find(({ key }) => key === selected);
    const links = inSlot('sidebar.panellist').map(({ id, label, Component }) =>
      h(
        'button',
        { key: id, onClick: select(id) },
        h(Component, { size: 16, active: id === selected }),
        label(),
      ),
    );
    const actions = inSlot('sidebar.footer.action').map(({ id, Component }) =>
      h(Component, { key: id, wide: true }),
    );
    root.render([
      h('nav', { key: 'nav' }, links, actions),
      h('main', { key: 'main', style: { height: 600 } }, panel && h(panel.Component)),
    ]);
  }

  const ctx = {
    connection: {},
    effect: (start) => start(),
    locale: {
      register: (_, language, dictionary) => (dictionaries[language] = dictionary),
      bind: () => (key, values) => dictionaries.en[key].replace(/\{(\w+)\}/g, (_, name) => values[name]),
      getSnapshot: () => ({ active: 'en' }),
      subscribe: () => () => {},
    },
    slots: {
      inject: (_, fill) => fill(),
      register(options, Component) {
        const entry = { ...options, Component };
        entries.add(entry);
        draw();
        return () => entries.delete(entry) && draw();
      },
    },
  };
  globalThis['__ModuleLoader__'] = { load: ({ factory }) => factory((name) => modules[name]).apply(ctx) };
}
