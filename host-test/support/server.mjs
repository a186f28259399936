import { once } from 'node:events';
import { createServer } from 'node:http';

/** An HTTP server on loopback that lasts until the test `t` ends. */
export async function serve(t, handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  t.after(close);
  return { server, port, origin: `http://127.0.0.1:${port}`, close };
}
