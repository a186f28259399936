import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { cleanEnvironment } from './environment.mjs';
import { startModel } from './model.mjs';
import { ROOT, scratchFolder, TARBALL } from './paths.mjs';
import { finished } from './process.mjs';
import { serve } from './server.mjs';

const DSH = join(ROOT, 'host-test', 'dsh', 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js');
const INSIDER = join(import.meta.dirname, 'dsh-insider.mjs');
const LONGEST_RUN_MS = 120_000;
/** One `dsh web` serves a whole file of browser tests. */
const LONGEST_WEB_RUN_MS = 600_000;
const installations = new Map();

export function spawnDsh(home, args, { cwd = home, env } = {}) {
  const variables = {
    DSH_HOME: home,
    DSH_AGENTS_HOME: join(home, 'agents'),
    DSH_TELEMETRY_DISABLED: '1',
    ...env,
  };
  return spawn(process.execPath, [DSH, ...args], {
    cwd,
    env: cleanEnvironment(variables),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

/** Runs `dsh plugin add`, offline. */
export async function addPlugin(home, source, profile = 'headless') {
  const env = {
    pnpm_config_offline: 'true',
    pnpm_config_update_notifier: 'false',
    pnpm_config_store_dir: join(home, 'store'),
  };
  const { status, stdout, stderr } = await finished(
    spawnDsh(home, ['plugin', '--profile', profile, 'add', source], { env }),
  );
  assert.equal(status, 0, stdout + stderr);
  return home;
}

/** A fresh DSH home, outside the checkout, with the tarball installed. It is a copy of one real installation. */
export async function installedHome(profile = 'headless') {
  if (!installations.has(profile)) installations.set(profile, addPlugin(scratchFolder(), TARBALL, profile));
  const home = scratchFolder();
  cpSync(join(await installations.get(profile), 'profiles'), join(home, 'profiles'), {
    recursive: true,
    verbatimSymlinks: true,
  });
  return home;
}

/** Runs DSH on the test's model, until the test ends at the latest. */
function launch(t, home, args, { cwd, env, model, longestMs = LONGEST_RUN_MS }) {
  const modelEnv = {
    DEEPSEEK_BASE_URL: model.origin,
    DEEPSEEK_SEARCH_BASE_URL: `${model.origin}/search`,
    DEEPSEEK_API_KEY: 'unused',
  };
  const child = spawnDsh(home, args, { cwd, env: { ...modelEnv, ...env } });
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
export async function startDshWeb(t, { workspace = scratchFolder(), options, patch = [], env } = {}) {
  const home = await installedHome('web');
  const model = await startModel(t);
  writeFileSync(
    join(home, 'profiles', 'web', 'cordis.patch.yml'),
    JSON.stringify([{ id: 'gh-pages-artifacts', config: options }, ...patch]),
  );
  const { child, exit } = launch(t, home, ['web', '--no-open', '--port', '0'], {
    cwd: workspace,
    env,
    model,
    longestMs: LONGEST_WEB_RUN_MS,
  });
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', (chunk) => String(chunk).replace(/http:\/\/\S+/, resolve));
    exit.then(({ stderr }) => reject(new Error(`dsh web exited:\n${stderr}`)), reject);
  });

  async function rpc(method, payload) {
    const body = JSON.stringify({ type: 'client-request', rpcId: crypto.randomUUID(), method, payload });
    const response = await fetch(new URL(`/api/${method}`, url), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    });
    const { result } = await response.json();
    assert.ok(result.ok, JSON.stringify(result));
    return result.value;
  }

  async function prompt(session) {
    const { sessionId } = await rpc('session.create', { cwd: workspace, ...session });
    await rpc('session.prompt', {
      sessionId,
      mode: 'queue',
      content: [{ type: 'text', text: 'Do as the test says.' }],
    });
    return model.nextRequest();
  }

  return { url, home, workspace, model, rpc, prompt };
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
export async function startDsh(t, { home, workspace = scratchFolder(), options, patch = [], env, approve }) {
  home ??= await installedHome();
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

    /** Ends a subagent's turn. */
    async say(text) {
      dsh.request.say(text);
      dsh.request = await nextRequest();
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
