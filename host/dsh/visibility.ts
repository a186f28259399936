import { isDeepStrictEqual } from 'node:util';
import type { Tools } from '../world.ts';
import type { Agent, Context, Dispose } from './context.ts';
import { callerOf } from './door.ts';
import { warn } from './warn.ts';

export interface RowOffer {
  /** What the row has registered, which is final once `settled` resolves. */
  registered(): Tools.Catalog;
  settled: Promise<void>;
  describe(caller: Tools.Caller): Promise<Tools.Catalog>;
}

interface Narrowing {
  caller: Tools.Caller;
  tools: string[];
  sections: string[];
  lift: Dispose | undefined;
}

/**
 * Hides from each agent what the component does not offer it. This runs as a prompt is assembled,
 * the last point before a model request at which a plugin can wait. It only tidies: the component
 * checks the caller again when a tool runs.
 */
export function narrowForEachAgent(ctx: Context, row: RowOffer): void {
  const narrowings = new Map<Agent, Narrowing>();

  /** Whether the agent's tools changed. */
  async function narrow(agent: Agent): Promise<boolean> {
    const caller = callerOf(ctx, agent);
    if (isDeepStrictEqual(narrowings.get(agent)?.caller, caller)) return false;
    const offered = await row.describe(caller);
    const tools = withheld(row.registered().tools, offered.tools).filter((name) => ctx.tools.get(name));
    const sections = withheld(row.registered().promptSections, offered.promptSections);

    const before = narrowings.get(agent);
    const lift = tools.length > 0 ? agent.ctx.tools.restrict({ deny: tools }) : undefined;
    narrowings.set(agent, { caller, tools, sections, lift });
    await before?.lift?.();
    return !isDeepStrictEqual(before?.tools ?? [], tools);
  }

  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      const { agent } = context;
      const assembledFrom = row.registered();
      await row.settled;
      const narrowed = agent && (await narrow(agent).catch((thrown: unknown) => warn('could not hide tools', thrown)));
      const prompts = ctx.get('systemPrompt');
      // Other sections are derived from the tools, so a change calls for a new assembly.
      if (prompts && (narrowed || row.registered() !== assembledFrom)) return prompts.assemble(context);

      const assembly = await next();
      const hidden = (agent && narrowings.get(agent)?.sections) ?? [];
      return { ...assembly, sections: assembly.sections.filter(({ name }) => !hidden.includes(name)) };
    },
    // First in line, so that no other listener works on an assembly that is then made again.
    { prepend: true },
  );
  ctx.on('agent/disposed', ({ agent }) => void narrowings.delete(agent));
  ctx.effect(() => () => Promise.all([...narrowings.values()].map(({ lift }) => lift?.())));
}

function withheld(all: { name: string }[], offered: { name: string }[]): string[] {
  return all.map(({ name }) => name).filter((name) => !offered.some((item) => item.name === name));
}
