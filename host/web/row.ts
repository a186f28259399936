/**
 * The panels' row, which is the package's main export: DSH looks for a client half only under a row
 * that has the package's own name. It does nothing where DSH has no page.
 */
import type { Context } from '../dsh/context.ts';
import { warn } from '../dsh/warn.ts';

export const name = 'dsh-pages-panels';

export function apply(ctx: Context): void {
  ctx.inject(['connection'], async (connected) => {
    try {
      const { servePanels } = await import('./serve.ts');
      servePanels(connected, connected.connection);
    } catch (thrown) {
      warn('the panels did not load', thrown);
    }
  });
}
