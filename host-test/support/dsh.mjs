import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { DSH } from './dsh-versions.mjs';
import { cleanEnvironment } from './environment.mjs';
import { startModel } from './model.mjs';
import { scratchFolder, TARBALL } from './paths.mjs';
import { finished } from './process.mjs';
import { serve } from './server.mjs';

const INSIDER = join(import.meta.dirname, 'dsh-insider.mjs');
const LONGEST_RUN_MS = 120_000;
/** One `dsh web` serves a whole file of browser tests. */
const LONGEST_WEB_RUN_MS = 600_000;
const installations = new Map();

/** Nothing can listen on port 0, so a DSH with no model of the test's has none. */
export function dshEnvironment(home, { model = 'http://127.0.0.1:0', env } = {}) {
  return cleanEnvironment({
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_BASE_URL: model,
    DEEPSEEK_SEARCH_BASE_URL: `${model}/search`,
    DEEPSEEK_API_KEY: 'unused',
    ...env,
  });
}

function spawnDsh(home, args, { host, cwd = home, ...variables }) {
  return spawn(process.execPath, [host.script, ...args], {
    cwd,
    env: dshEnvironment(home, variables),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

/** Runs `dsh plugin add` or `remove`, offline. */
export async function changePlugins(home, args, { profile = 'headless', host = DSH } = {}) {
  const env = {
    pnpm_config_offline: 'true',
    pnpm_config_update_notifier: 'false',
    pnpm_config_store_dir: join(home, 'store'),
  };
  const { status, stdout, stderr } = await finished(
    spawnDsh(home, ['plugin', '--profile', profile, ...args], { host, env }),
  );
  assert.equal(status, 0, stdout + stderr);
  return home;
}

/** A fresh DSH home, outside the checkout, with the tarball installed. It is a copy of one real installation. */
export async function installedHome({ profile = 'headless', host = DSH } = {}) {
  const key = `${host.version} ${profile}`;
  if (!installations.has(key))
    installations.set(key, changePlugins(scratchFolder(), ['add', TARBALL], { profile, host }));
  const home = scratchFolder();
  cpSync(join(await installations.get(key), 'profiles'), join(home, 'profiles'), {
    recursive: true,
    verbatimSymlinks: true,
  });
  return home;
}

/** Runs DSH on the test's model, until the test ends at the latest. */
function launch(t, home, args, { model, longestMs = LONGEST_RUN_MS, ...rest }) {
  const child = spawnDsh(home, args, { ...rest, model: model.origin });
  const exit = finished(child);
  const giveUp = setTimeout(() => child.kill('SIGKILL'), longestMs).unref();
  t.after(() => {
    clearTimeout(giveUp);
    child.kill('SIGKILL');
    return exit;
  });
  return { child, exit };
}

/** Starts real `dsh web`. `prompt(session)` opens a session, and returns its first request to the model. */
export async function startDshWeb(
  t,
  { host = DSH, home, workspace = scratchFolder(), options, patch = [], env } = {},
) {
  home ??= await installedHome({ profile: 'web', host });
  const model = await startModel(t);
  writeFileSync(
    join(home, 'profiles', 'web', 'cordis.patch.yml'),
    JSON.stringify([{ id: 'gh-pages-artifacts', config: options }, ...patch]),
  );
  const { child, exit } = launch(t, home, ['web', '--no-open', '--port', '0'], {
    host,
    cwd: workspace,
    env,
    model,
    longestMs: LONGEST_WEB_RUN_MS,
  });
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => String(chunk).replace(/http:\/\/\S+/, resolve));
    exit.then(({ stderr }) => reject(new Error(`dsh web exited:\n${stderr}`)), reject);
  });
  // DSH trades the token in its address for a cookie.
  const welcome = await fetch(url, { redirect: 'manual' });
  const cookie = welcome.headers.getSetCookie()[0]?.split(';')[0] ?? '';

  /** Posts JSON as DSH's own page does. */
  async function post(path, body) {
    const headers = { 'content-type': 'application/json', cookie };
    return (await fetch(new URL(path, url), { method: 'POST', headers, body: JSON.stringify(body) })).json();
  }

  async function rpc(...call) {
    const [method, payload] = host.rpc(...call);
    const envelope = { type: 'client-request', rpcId: crypto.randomUUID(), method, payload };
    const { result } = await post(`/api/${method}`, envelope);
    assert.ok(result.ok, JSON.stringify(result));
    return result.value;
  }

  async function prompt(session) {
    const { sessionId } = await rpc('session', 'create', { cwd: workspace, ...session });
    await rpc('session', 'prompt', {
      requestId: crypto.randomUUID(),
      sessionId,
      mode: 'queue',
      content: [{ type: 'text', text: 'Do as the test says.' }],
    });
    return model.nextRequest();
  }

  return { url, cookie, home, workspace, model, post, rpc, prompt };
}

/**
 * Starts real headless DSH, with the test in the model's seat, and waits for its first request.
 *
 *     const dsh = await startDsh(t, { workspace, options: { owner }, env, approve: () => 'allowed-once' });
 *     const text = await dsh.call('artifact_list', {});
 *     await dsh.finish();
 *
 * `options` configure the gh-pages-artifacts row, and `patch` is the rest of the profile's patch.
 * `approve` answers with one of DSH's outcomes or with `cancel-turn`; without it nobody answers.
 */
export async function startDsh(
  t,
  { host = DSH, home, workspace = scratchFolder(), options, patch = [], env, approve },
) {
  home ??= await installedHome({ host });
  const model = await startModel(t);
  const questions = [];
  const approver = await serve(t, async (request, response) => {
    questions.push(await json(request));
    response.end(JSON.stringify(await approve(questions.at(-1))));
  });

  const insider = {
    id: 'insider',
    name: INSIDER,
    config: { origin: approver.origin, answers: Boolean(approve) },
  };
  const patchFile = join(home, 'profiles', 'headless', 'cordis.patch.yml');
  writeFileSync(
    patchFile,
    JSON.stringify([{ id: 'gh-pages-artifacts', config: options }, { insert: [insider] }, ...patch]),
  );
  const { exit } = launch(t, home, ['--profile', 'headless', 'Do as the test says.'], {
    host,
    cwd: workspace,
    env,
    model,
  });

  const nextRequest = async () => {
    const next = await Promise.race([model.nextRequest(), exit]);
    assert.ok(next.messages, `DSH exited with status ${next.status}:\n${next.stderr}`);
    return next;
  };

  const dsh = {
    home,
    workspace,
    questions,
    exit,
    /** The request that DSH is waiting on: `tools`, `system`, `messages`. */
    request: await nextRequest(),

    /** Returns the text that the model is shown. */
    async call(tool, args) {
      dsh.request.call(tool, args);
      dsh.request = await nextRequest();
      return dsh.request.lastResult;
    },

    /** Starts a subagent and takes its seat. Returns a function that goes back to the parent's. */
    async delegate(args) {
      const task = { description: 'Help', prompt: 'Help.', ...args };
      if (dsh.request.tools.includes('subagent')) dsh.request.call('subagent', task);
      else
        dsh.request.call('run_code', {
          description: 'Ask',
          code: `return tools.subagent(${JSON.stringify(task)})`,
        });
      // The two run side by side, and only the parent has had a tool's result.
      const both = [await nextRequest(), await nextRequest()];
      dsh.request = both.find(({ lastResult }) => !lastResult);
      return () => (dsh.request = both.find(({ lastResult }) => lastResult));
    },

    /** Runs `(ctx, agent) => json` in DSH, as a tool call. The function can use nothing from around it. */
    async inside(task) {
      const result = await dsh.call('inside', { source: String(task) });
      assert.doesNotMatch(result, /^Error/);
      return JSON.parse(result);
    },

    /** Ends the turn, and checks that DSH then exits by itself. */
    async finish() {
      dsh.request.say('Done.');
      const result = await exit;
      assert.deepEqual([result.status, result.stdout], [0, 'Done.\n'], result.stderr);
      return result;
    },
  };
  return dsh;
}
