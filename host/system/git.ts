import type { ChildProcess } from 'node:child_process';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import type { GitResult, GitRun } from '../engine/protocol.ts';
import { messageOf } from '../errors.ts';
import { GRACE_MS, programEnvironment, stopWithChildren } from './programs.ts';

/** Git's other variables would move the repository, or name programs and files to write. */
const INHERITED = /^GIT_(AUTHOR_|COMMITTER_|SSH|SSL_|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$|CEILING_DIRECTORIES$)/;
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_EDITOR: ':',
  GIT_SEQUENCE_EDITOR: ':',
  GIT_OPTIONAL_LOCKS: '0',
  LANGUAGE: 'en',
};

/** For each locked repository, the end of the last call in line. */
const queues = new Map<string, Promise<unknown>>();

/** One call's git processes and its lock. */
export class GitSession {
  readonly #running = new Map<ChildProcess, Promise<unknown>>();
  readonly #ended = Promise.withResolvers<void>();
  #locked = false;

  async lock(repository: string): Promise<void> {
    if (this.#locked) return;
    this.#locked = true;
    const earlier = queues.get(repository);
    const turn: Promise<unknown> = Promise.all([earlier, this.#ended.promise]).then(
      () => queues.get(repository) === turn && queues.delete(repository),
    );
    queues.set(repository, turn);
    await earlier;
  }

  async run(command: GitRun): Promise<GitResult> {
    try {
      const child = start(command);
      const result = collect(child, command).finally(() => this.#running.delete(child));
      this.#running.set(child, result);
      return await result;
    } catch (thrown) {
      return { tag: 'err', val: { tag: 'failed', val: messageOf(thrown) } };
    }
  }

  /** Frees the lock only when nothing of the call still runs. */
  async end(): Promise<void> {
    for (const child of this.#running.keys()) stopWithChildren(child);
    await Promise.allSettled(this.#running.values());
    this.#ended.resolve();
  }
}

function start(command: GitRun): ChildProcess {
  const { spawn } = process.getBuiltinModule('node:child_process');
  return spawn(
    command.program,
    ['-C', command.folder, '--no-pager', command.subcommand, ...command.arguments],
    {
      // Windows looks for a program in the working folder first, so that is not the workspace.
      cwd: dirname(process.execPath),
      env: environment(command),
      stdio: [command.input.length > 0 ? 'pipe' : 'ignore', 'pipe', 'pipe'],
      // A session of its own has no terminal for ssh to prompt on, and can be stopped as a whole.
      detached: process.platform !== 'win32',
      windowsHide: true,
    },
  );
}

function environment({ config, transports }: GitRun): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = {
    ...programEnvironment((name) => !name.startsWith('GIT_') || INHERITED.test(name)),
    ...UNATTENDED,
    GIT_CONFIG_COUNT: String(config.length),
  };
  for (const [index, [key, value]] of config.entries()) {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = value;
  }
  if (transports) env['GIT_ALLOW_PROTOCOL'] = transports.join(':');
  return env;
}

function collect(child: ChildProcess, { input, timeoutMs, maxOutputBytes }: GitRun): Promise<GitResult> {
  let stopped: 'full' | 'late' | undefined;
  const stopAs = (reason: typeof stopped) => {
    if (!stopped) stopWithChildren(child);
    stopped ??= reason;
  };
  const timer = setTimeout(stopAs, timeoutMs, 'late');
  const stdout = capture(child.stdout, maxOutputBytes, () => stopAs('full'));
  const stderr = capture(child.stderr, maxOutputBytes, () => {});
  // Git need not read all of its input.
  child.stdin?.on('error', () => {}).end(input);
  // Something that a hook left running may keep the pipes open.
  const closePipes = () => child.stdio.forEach((pipe) => pipe?.destroy());
  child.once('exit', () => setTimeout(() => setImmediate(closePipes), GRACE_MS).unref());

  return new Promise<GitResult>((resolve, reject) => {
    child.once('error', reject).once('close', (code) => {
      if (stopped === 'late') return resolve({ tag: 'err', val: { tag: 'timed-out' } });
      resolve({
        tag: 'ok',
        val: { ...(stopped ? {} : { status: code ?? -1 }), stdout: stdout(), stderr: stderr() },
      });
    });
  }).finally(() => clearTimeout(timer));
}

function capture(stream: Readable | null, maxBytes: number, onFull: () => void): () => Uint8Array {
  const chunks: Buffer[] = [];
  let length = 0;
  stream?.on('data', (chunk: Buffer) => {
    if (length < maxBytes) chunks.push(chunk);
    length += chunk.length;
    if (length > maxBytes) onFull();
  });
  return () => Buffer.concat(chunks, Math.min(length, maxBytes));
}
