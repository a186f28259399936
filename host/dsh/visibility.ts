import { isDeepStrictEqual } from 'node:util';
import type { Tools } from '../world.ts';
import type { Agent, AssemblyContext, Context, Dispose } from './context.ts';
import { callerOf } from './door.ts';
import { warn } from './warn.ts';

export interface RowOffer {
  /** What the row has registered, which is final once `settled` resolves. */
  registered(): Tools.Catalog;
  settled: Promise<void>;
  describe(caller: Tools.Caller): Promise<Tools.Catalog>;
}

/** The names that are hidden from one agent, and the caller that they were worked out for. */
interface Hidden {
  caller?: Tools.Caller;
  tools: string[];
  sections: string[];
}

/**
 * Hides from each agent what the component does not offer it. This only tidies what a model sees:
 * the component checks the caller again when a tool runs.
 */
export function narrowForEachAgent(ctx: Context, row: RowOffer): void {
  const hidden = new WeakMap<Agent, Hidden>();
  const restrictions = new Map<Agent, Dispose>();
  const hiddenFrom = (agent: Agent | undefined) =>
    (agent && hidden.get(agent)) ?? { tools: [], sections: [] };

  async function narrow(agent: Agent): Promise<void> {
    const caller = callerOf(ctx, agent);
    if (isDeepStrictEqual(hiddenFrom(agent).caller, caller)) return;
    const offered = await row.describe(caller);
    const tools = withheld(row.registered().tools, offered.tools).filter((name) => ctx.tools.get(name));
    hidden.set(agent, {
      caller,
      tools,
      sections: withheld(row.registered().promptSections, offered.promptSections),
    });

    restrictions.get(agent)?.();
    restrictions.delete(agent);
    if (tools.length > 0) restrictions.set(agent, agent.ctx.tools.restrict({ deny: tools }));
  }

  async function prepare(agent: Agent | undefined): Promise<void> {
    await row.settled;
    if (agent)
      await narrow(agent).catch((thrown: unknown) => warn('could not hide tools from an agent', thrown));
  }

  // A provider of no tools, only to note the moment at which DSH collects them. By the time our
  // listener runs, another may have kept it waiting past a change.
  const assembledFrom = new WeakMap<AssemblyContext, unknown>();
  const state = ({ agent }: AssemblyContext) => [row.registered(), hiddenFrom(agent).tools];
  ctx.get('systemPrompt')?.tools((context) => {
    assembledFrom.set(context, state(context));
    return { schemas: [] };
  });

  // The newest hosts settle an agent's tools before its prompt's listeners run, so start early.
  ctx.on('agent/created', ({ agent }) => prepare(agent));
  // DSH 0.1 waits for a plugin here, and nowhere earlier. A preset can also change after creation.
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      await prepare(context.agent);
      const prompts = ctx.get('systemPrompt');
      // Other sections are derived from the tools, so a change calls for a new assembly.
      const stale =
        assembledFrom.has(context) && !isDeepStrictEqual(assembledFrom.get(context), state(context));
      assembledFrom.delete(context);
      if (prompts && stale) return prompts.assemble(context);

      const assembly = await next();
      const { sections } = hiddenFrom(context.agent);
      return { ...assembly, sections: assembly.sections.filter(({ name }) => !sections.includes(name)) };
    },
    // First in line, so that no other listener works on an assembly that is then made again.
    { prepend: true },
  );
  ctx.on('agent/disposed', ({ agent }) => void restrictions.delete(agent));
  ctx.effect(() => () => Promise.all([...restrictions.values()].map((lift) => lift())));
}

function withheld(all: { name: string }[], offered: { name: string }[]): string[] {
  return all.map(({ name }) => name).filter((name) => !offered.some((item) => item.name === name));
}
