/**
 * Stands in for a server that cannot start. Clients bury what a server prints as it exits, so this one
 * stays up and has the model tell the user. It does without the SDK, which needs a recent Node.
 */
import type { Tools } from '../world.ts';

const METHOD_NOT_FOUND = -32601;

interface Request {
  id?: string | number;
  method?: string;
  params?: { protocolVersion?: string };
}

/** Resolves once the client has gone. A person at a terminal is not kept waiting. */
export async function serveFault({ code, message, hint }: Tools.Error): Promise<void> {
  if (process.stdin.isTTY) return;
  const text = `dsh-pages cannot start. Tell the user: ${message} [${code}]\n${hint}`;
  // It has the name that a model looks for, and is read-only so that no client holds the call back.
  const tool = {
    name: 'artifact_publish',
    description: text,
    inputSchema: { type: 'object', properties: {} },
    annotations: { readOnlyHint: true },
  };

  function reply({ method, params }: Request): object {
    switch (method) {
      case 'initialize': {
        const serverInfo = { name: 'dsh-pages', version: code };
        const protocolVersion = params?.protocolVersion;
        return { result: { protocolVersion, serverInfo, capabilities: { tools: {} }, instructions: text } };
      }
      case 'ping':
        return { result: {} };
      case 'tools/list':
        return { result: { tools: [tool] } };
      case 'tools/call':
        return { result: { content: [{ type: 'text', text }], isError: true } };
      default:
        // A client that tries a newer protocol first takes this as its cue to use `initialize`.
        return { error: { code: METHOD_NOT_FOUND, message: text } };
    }
  }

  // Every command loads this file, and few need this.
  const { createInterface } = await import('node:readline');
  for await (const line of createInterface({ input: process.stdin })) {
    const request = parse(line);
    if (request?.id === undefined) continue;
    console.log(JSON.stringify({ jsonrpc: '2.0', id: request.id, ...reply(request) }));
  }
}

function parse(line: string): Request | undefined {
  try {
    return JSON.parse(line) as Request;
  } catch {
    return undefined;
  }
}
