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
  const sources: [Credentials.Source, () => Promise<Values>][] = [
    ['env', async () => process.env],
    ['file', lazily(join(home, '.credentials.yaml'), parseCredentials)],
    ['project-env', lazily(join(folder, '.env'), parseEnv)],
    ['user-env', lazily(join(home, '.env'), parseEnv)],
  ];
  return async (name) => {
    for (const [source, load] of sources) {
      const value = (await load())[name];
      if (typeof value === 'string' && value !== '') return { value, source };
    }
    return undefined;
  };
}

/** DSH copies a project's `.env` into the environment, and only its credential service can tell. */
export async function variable(name: string, secrets: NamedSecrets): Promise<Held | undefined> {
  const value = process.env[name];
  if (!value) return undefined;
  return (await secrets(name)) ?? { value, source: 'env' };
}

function lazily(path: string, parse: (text: string) => Values | Promise<Values>): () => Promise<Values> {
  const load = async () => {
    try {
      // `.env` is also a common name for a Python environment's folder.
      if (!(await stat(path)).isFile()) return {};
      return await parse(new TextDecoder().decode(await readFile(path)));
    } catch (thrown) {
      if (isMissing(thrown)) return {};
      throw new ToolError({
        code: 'bad-credentials-file',
        message: `${path} cannot be read: ${messageOf(thrown)}.`,
        hint: 'Correct the file, or move it away.',
      });
    }
  };
  let values: Promise<Values> | undefined;
  return () => (values ??= load());
}

/** DSH 0.1 keeps names at the top of the file, and 0.2 under `refs`. */
async function parseCredentials(text: string): Promise<Values> {
  const { parseDocument } = await import('yaml');
  const document = parseDocument(text);
  const [fault] = document.errors;
  // The parser's own message quotes the line, and so the secret.
  if (fault) throw new Error(`line ${fault.linePos?.[0].line} is not valid YAML (${fault.code})`);
  const top = document.toJS() as { refs?: Values } | null;
  return top?.refs ?? top ?? {};
}
