import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { BUILT_CATALOG } from '../package.ts';
import type { Tools } from '../world.ts';
import type { Context, Dispose } from './context.ts';
import { Plugin } from './plugin.ts';
import { provideSkills } from './skills.ts';
import { toolDefinition } from './tools.ts';
import { narrowForEachAgent } from './visibility.ts';
import { attempt, warn } from './warn.ts';

let builtCatalog: Tools.Catalog | undefined;

/** What one row gives to agents. */
function offerOf(row: string, catalog: Tools.Catalog): Tools.Catalog {
  return {
    tools: catalog.tools.filter((tool) => tool.row === row && tool.forAgents),
    promptSections: catalog.promptSections.filter((section) => section.row === row),
    skills: catalog.skills.filter((skill) => skill.row === row),
  };
}

/**
 * Registers the row's default offer at once, so that DSH need not wait for the component, and
 * corrects it when the component has read the configuration. Prompts wait for the correction.
 */
export function mount(ctx: Context, row: string, options: unknown): void {
  builtCatalog ??= JSON.parse(readFileSync(BUILT_CATALOG, 'utf8')) as Tools.Catalog;
  let offer = offerOf(row, builtCatalog);
  const plugin = Plugin.join(ctx, row, options);
  let registrations = register(ctx, plugin, offer);
  let loaded = true;
  ctx.effect(() => () => (loaded = false));

  const describe = async (caller?: Tools.Caller) => offerOf(row, await plugin.describe(caller));
  const correct = async () => {
    const configured = await describe();
    if (!loaded || isDeepStrictEqual(configured, offer)) return;
    for (const dispose of registrations) dispose?.();
    offer = configured;
    registrations = register(ctx, plugin, offer);
  };
  const settled = correct().catch((thrown: unknown) => warn(`the row ${row} could not be described`, thrown));

  narrowForEachAgent(ctx, { registered: () => offer, settled, describe });
  provideSkills(ctx, row, () => settled.then(() => offer.skills));
}

function register(
  ctx: Context,
  plugin: Plugin,
  { tools, promptSections }: Tools.Catalog,
): (Dispose | undefined)[] {
  return [
    ...tools.map((tool) =>
      attempt(`register ${tool.name}`, () => ctx.tools.register(toolDefinition(ctx, plugin, tool))),
    ),
    ...promptSections.map(({ name, order, text }) =>
      attempt(`add the prompt section ${name}`, () =>
        ctx.get('systemPrompt')?.section({ name, order, text }),
      ),
    ),
  ];
}
