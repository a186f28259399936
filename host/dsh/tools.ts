import { isDeepStrictEqual } from 'node:util';
import type { Outcome } from '../engine/engine.ts';
import { ToolError } from '../errors.ts';
import type { Tools } from '../world.ts';
import type { Context, ToolDefinition } from './context.ts';
import type { Plugin } from './plugin.ts';

export function toolDefinition(ctx: Context, plugin: Plugin, tool: Tools.Tool): ToolDefinition {
  // DSH takes only the value from `execute`, then asks for its text with the same arguments object.
  const outcomes = new WeakMap<object, Outcome>();
  const outcomeOf = (args: unknown, value: unknown) => {
    const outcome = outcomes.get(Object(args));
    // Another plugin may have replaced the value, and the old text must not undo that.
    return isDeepStrictEqual(outcome?.value, value) ? outcome : undefined;
  };

  return {
    name: tool.name,
    description: tool.description,
    parameters: JSON.parse(tool.inputSchema),
    output: {
      schema: JSON.parse(tool.outputSchema),
      render: (args, value) => [
        { type: 'text', text: outcomeOf(args, value)?.text ?? JSON.stringify(value) },
      ],
      presentationMeta: (args, value) => outcomeOf(args, value)?.meta ?? {},
    },
    isConcurrencySafe: () => !tool.changes,
    async execute(args, execution) {
      try {
        const outcome = await plugin.call(ctx, tool.name, args, execution);
        outcomes.set(Object(args), outcome);
        return outcome.value;
      } catch (thrown) {
        throw spelledOut(thrown);
      }
    },
  };
}

/** DSH shows the model nothing but an error's message, so that has the code and the hint too. */
export function spelledOut(thrown: unknown): ToolError {
  const { code, message, hint } = ToolError.from(thrown);
  return new ToolError({ code, hint, message: `[${code}] ${message}\n${hint}` });
}
