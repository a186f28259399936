import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { NamedSecrets } from '../engine/door.ts';
import type { Held } from '../engine/protocol.ts';
import { isMissing, messageOf, ToolError } from '../errors.ts';
import type { Credentials } from '../world.ts';

type Values = Record<string, unknown>;

/** DSH's credential sources in DSH's order, for use outside it. Each file is read once, if needed. */
export function localSecrets(home: string, folder: string): NamedSecrets {
  const project = envFile(folder, 'project-env');
  const user = envFile(home, 'user-env');
  return withCredentialsFile(
    home,
    async (name) => held(process.env[name], 'env') ?? (await project(name)) ?? user(name),
  );
}

/** The variables of the `.env` in `folder`. */
export function envFile(folder: string, source: Credentials.Source): NamedSecrets {
  const load = lazily(join(folder, '.env'), parseEnv);
  return async (name) => held((await load())?.[name], source);
}

/** Adds DSH's credentials file to the environment and the `.env` files, at the rank that DSH gives it. */
export function withCredentialsFile(home: string, environment: NamedSecrets): NamedSecrets {
  const load = lazily(join(home, '.credentials.yaml'), parseCredentials);
  return async (name) => {
    const file = await load();
    const saved = held(file?.values[name], 'file');
    if (saved && file?.outranksEnvironment) return saved;
    const found = await environment(name);
    return found?.source === 'env' ? found : (saved ?? found);
  };
}

export function held(value: unknown, source: Credentials.Source): Held | undefined {
  return typeof value === 'string' && value !== '' ? { value, source } : undefined;
}

/** DSH copies a project's `.env` into the environment, and only its own record of the sources can tell. */
export async function variable(name: string, secrets: NamedSecrets): Promise<Held | undefined> {
  const value = process.env[name];
  if (!value) return undefined;
  return (await secrets(name)) ?? { value, source: 'env' };
}

function lazily<T>(path: string, parse: (text: string) => T | Promise<T>): () => Promise<T | undefined> {
  const load = async () => {
    try {
      // `.env` is also a common name for a Python environment's folder.
      if (!(await stat(path)).isFile()) return undefined;
      return await parse(new TextDecoder().decode(await readFile(path)));
    } catch (thrown) {
      if (isMissing(thrown)) return undefined;
      throw new ToolError({
        code: 'bad-credentials-file',
        message: `${path} cannot be read: ${messageOf(thrown)}.`,
        hint: 'Correct the file, or move it away.',
      });
    }
  };
  let values: Promise<T | undefined> | undefined;
  return () => (values ??= load());
}

/** DSH 0.2 reads names under `refs`, ahead of the environment. DSH 0.1 reads them at the top, after it. */
async function parseCredentials(text: string): Promise<{ values: Values; outranksEnvironment: boolean }> {
  const { parseDocument } = await import('yaml');
  const document = parseDocument(text);
  const [fault] = document.errors;
  // The parser's own message quotes the line, and so the secret.
  if (fault) throw new Error(`line ${fault.linePos?.[0].line} is not valid YAML (${fault.code})`);
  const top = (document.toJS() ?? {}) as { version?: unknown; refs?: Values };
  const isCurrent = top.version !== undefined || top.refs !== undefined;
  return { values: isCurrent ? (top.refs ?? {}) : top, outranksEnvironment: isCurrent };
}
