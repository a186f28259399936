/** What the user's DSH profiles say: the plugin's options, and which plugins are installed. */
import { existsSync, globSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Config } from '../engine/engine.ts';
import { ToolError } from '../errors.ts';
import { ROWS } from '../package.ts';

const USUAL_PROFILE = 'web';
const EXPRESSION = Symbol('JavaScript that DSH evaluates');

interface Manifest {
  dsh?: { profile?: { bundles?: string[] } };
}

/** The named profile's, else those of the first that has any, starting with the usual one. */
export async function profileConfig(home: string, named: string | undefined): Promise<Config> {
  const profiles = join(home, 'profiles');
  if (named !== undefined && !existsSync(join(profiles, named))) {
    throw unusable(`There is no DSH profile "${named}" in ${profiles}.`);
  }
  if (!existsSync(profiles)) return {};
  for (const name of named === undefined
    ? new Set([USUAL_PROFILE, ...readdirSync(profiles).toSorted()])
    : [named]) {
    const config = await readPatch(join(profiles, name, 'cordis.patch.yml'));
    if (Object.keys(config).length > 0) return { ...config, borrowedFrom: name };
  }
  return {};
}

/** Each profile's plugins, in the order that DSH applies them. */
export function profilePlugins(home: string): Record<string, unknown> {
  const plugins = globSync('profiles/*/package.json', { cwd: home }).map((file) => {
    const path = join(home, file);
    try {
      const manifest = JSON.parse(new TextDecoder().decode(readFileSync(path))) as Manifest;
      return [basename(dirname(path)), manifest.dsh?.profile?.bundles ?? []] as const;
    } catch {
      // DSH reports a damaged profile as it starts, and the other checks still apply.
      return [basename(dirname(path)), []] as const;
    }
  });
  return Object.fromEntries(plugins);
}

async function readPatch(path: string): Promise<Config> {
  const text = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : '';
  const rows = readdirSync(ROWS).map((file) => basename(file, '.js'));
  if (!rows.some((row) => text.includes(row))) return {};

  const { parseDocument } = await import('yaml');
  const document = parseDocument(text, {
    customTags: [{ tag: 'tag:yaml.org,2002:js', resolve: () => EXPRESSION }],
  });
  const [fault] = document.errors;
  if (fault) throw unusable(`Line ${fault.linePos?.[0].line} of ${path} is not valid YAML.`);
  const patches: unknown = document.toJS();
  const config: Config = {};
  for (const patch of (Array.isArray(patches) ? patches : []) as ({
    id?: string;
    config?: object;
  } | null)[]) {
    if (!patch?.id || !patch.config || !rows.includes(patch.id)) continue;
    if (hasExpression(patch.config))
      throw unusable(`${path} computes options of ${patch.id}, which only DSH can do.`);
    config[patch.id] = patch.config;
  }
  return config;
}

function hasExpression(value: unknown): boolean {
  return (
    value === EXPRESSION || (typeof value === 'object' && Object.values(value ?? {}).some(hasExpression))
  );
}

function unusable(message: string): ToolError {
  const hint =
    'Correct it, name another with --profile, or give the options with --config or in $DSH_HOME/dsh-pages.json.';
  return new ToolError({ code: 'invalid-config', message, hint });
}
