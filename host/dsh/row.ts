import type { Context } from './context.ts';
import { warn } from './warn.ts';

/** The DSH plugin for one configuration row. */
export function row(id: string) {
  return {
    name: id,
    inject: ['tools'],
    // A failed import or a throw from here would stop DSH from booting.
    async apply(ctx: Context, options: unknown): Promise<void> {
      try {
        const { mount } = await import('./mount.ts');
        mount(ctx, id, options ?? {});
      } catch (thrown) {
        warn(`the row ${id} did not load`, thrown);
      }
    },
  };
}
