/** A DSH plugin that lets a test answer approvals and run code inside DSH. See dsh.mjs. */

export const inject = ['tools'];

export function apply(ctx, { origin, answers }) {
  const post = async (path, body) =>
    (await fetch(origin + path, { method: 'POST', body: JSON.stringify(body) })).json();
  const evaluate = async (source, agent) =>
    (await import(`data:text/javascript,export default ${encodeURIComponent(source)}`)).default(ctx, agent);

  if (answers) {
    ctx.on('approval/request', async ({ agent, toolName, reason }) => {
      const outcome = await post('/approval', { toolName, reason });
      if (outcome !== 'cancel-turn') return outcome;
      agent.cancel({ kind: 'user' });
      return new Promise(() => {});
    });
  }

  ctx.tools.register({
    name: 'inside',
    description: 'Runs a function of the test.',
    parameters: { type: 'object' },
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    execute: async ({ source }, { agent }) => JSON.stringify((await evaluate(source, agent)) ?? null),
  });
}
