import type { Context, Dispose, Services } from '../dsh/context.ts';
import { Plugin } from '../dsh/plugin.ts';
import { PanelDoor } from './door.ts';
import { CHANNEL, ENDPOINT, ROUTE } from './protocol.ts';

export function servePanels(ctx: Context, connection: Services['connection']): void {
  const door = new PanelDoor(ctx, Plugin.join(ctx, 'panels', {}));
  ctx.effect(() => () => door.close());
  ctx.effect(() => listen(connection, door));
}

/** Both transports are behind DSH's own Host and Origin checks, which a plain `webServer` route is not. */
function listen(connection: Services['connection'], door: PanelDoor): Dispose {
  if (connection.fetch) {
    return connection.fetch.register({
      path: `/${ROUTE}`,
      methods: ['POST'],
      requestBody: 'buffered',
      fetch: async (request) =>
        request.headers.get('content-type') === 'application/json'
          ? Response.json(await door.handle(await request.text()))
          : new Response('content type must be application/json', { status: 415 }),
    });
  }
  return connection.rpc.handle(
    CHANNEL,
    async (endpoint, payload) => ({
      ok: true,
      value: await door.handle(endpoint === ENDPOINT ? JSON.stringify(payload) : ''),
    }),
    { authority: 'loopback' },
  );
}
