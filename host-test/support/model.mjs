import { EventEmitter, on } from 'node:events';
import { json } from 'node:stream/consumers';
import { serve } from './server.mjs';

/** A model on loopback whose every answer the test gives. `nextRequest()` waits for DSH to ask. */
export async function startModel(t) {
  const arrivals = new EventEmitter();
  const queue = on(arrivals, 'request');
  let calls = 0;

  const { origin } = await serve(t, async (request, response) => {
    const { messages, tools } = await json(request);
    const say = (content) => answer(response, { content }, 'stop');
    // DSH also asks for a title for the session, with no tools.
    if (!tools) return say('A test');
    arrivals.emit('request', {
      messages,
      tools: tools.map((tool) => tool.function.name),
      system: messages.find(({ role }) => role === 'system')?.content ?? '',
      lastResult: messages.findLast(({ role }) => role === 'tool')?.content,
      say,
      call(name, args) {
        const call = {
          index: 0,
          id: `call-${++calls}`,
          type: 'function',
          function: { name, arguments: JSON.stringify(args) },
        };
        answer(response, { tool_calls: [call] }, 'tool_calls');
      },
    });
  });
  return { origin, nextRequest: async () => (await queue.next()).value[0] };
}

function answer(response, delta, reason) {
  const chunks = [{ delta: { role: 'assistant', ...delta } }, { delta: {}, finish_reason: reason }];
  const events = chunks.map((choice) => JSON.stringify({ choices: [{ index: 0, ...choice }] }));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end([...events, '[DONE]'].map((event) => `data: ${event}\n\n`).join(''));
}
