import { AsyncLocalStorage } from 'node:async_hooks';
import { ToolError } from '../errors.ts';
import type { Context, Dispose, Execution } from './context.ts';
import { callerOf } from './door.ts';
import type { Plugin } from './plugin.ts';
import { spelledOut } from './tools.ts';

/**
 * Provides `dshPages`, through which other plugins, sandboxed ones too, call the agents' tools.
 * It takes no agent, session or policy from its caller: it acts for the tool call that DSH is
 * running it in, and outside of one has no workspace and nobody to ask.
 */
export function provideService(root: Context, plugin: Plugin): Dispose {
  const running = new AsyncLocalStorage<{ execution: Execution }>();
  const currentExecution = () => running.getStore()?.execution ?? {};

  async function offeredTools({ agent }: Execution) {
    const { tools } = await plugin.describe(callerOf(root, agent));
    return tools.filter(
      (tool) => tool.forAgents && plugin.hasRow(tool.row) && root.get('tools')?.get(tool.name, agent),
    );
  }

  const service = {
    async tools() {
      return (await offeredTools(currentExecution())).map(({ name, description, inputSchema }) => ({
        name,
        description,
        parameters: JSON.parse(inputSchema) as unknown,
      }));
    },

    async call(name: string, args?: unknown) {
      const execution = currentExecution();
      try {
        const names = (await offeredTools(execution)).map((tool) => tool.name);
        if (!names.includes(name)) throw notOffered(name, names);
        return (await plugin.call(root, name, args, execution)).value;
      } catch (thrown) {
        throw spelledOut(thrown);
      }
    },
  };

  const withdraw = root.provide('dshPages', service);
  const stopWatching = root.on('tools/execute', async (execution, next) => {
    const current = { execution };
    try {
      return await running.run(current, next);
    } finally {
      // A timer that the call left behind must not keep acting in its name.
      current.execution = {};
    }
  });
  return () => {
    stopWatching();
    running.disable();
    return withdraw();
  };
}

function notOffered(name: string, offered: string[]): ToolError {
  return new ToolError({
    code: 'unknown-tool',
    message: `dsh-pages offers this caller no tool named "${name}".`,
    hint:
      offered.length > 0
        ? `Call one of: ${offered.join(', ')}.`
        : 'Call it from an agent that has the dsh-pages tools.',
  });
}
