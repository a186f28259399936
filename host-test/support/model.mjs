import { EventEmitter, on } from 'node:events';
import { json } from 'node:stream/consumers';
import { serve } from './server.mjs';

const textOf = (content = '') =>
  typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('');

/** Anthropic's Messages protocol, which DSH 0.2 speaks. */
const MESSAGES = {
  read: ({ messages, tools, system }) => ({
    tools: tools.map(({ name }) => name),
    // A changed prompt is sent as a later message, which keeps the model's cache.
    system: textOf(messages.findLast(({ role }) => role === 'system')?.content ?? system),
    lastResult: textOf(
      messages.flatMap(({ content }) => content).findLast(({ type }) => type === 'tool_result')?.content,
    ),
  }),
  say: (text) => messageEvents({ type: 'text', text: '' }, { type: 'text_delta', text }, 'end_turn'),
  call: (id, name, args) =>
    messageEvents(
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: args },
      'tool_use',
    ),
};

function messageEvents(block, delta, reason) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    { type: 'message_start', message: { id: crypto.randomUUID(), role: 'assistant', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reason }, usage },
    { type: 'message_stop' },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`);
}

/** OpenAI's Chat Completions protocol, which DSH 0.1 speaks. */
const COMPLETIONS = {
  read: ({ messages, tools }) => ({
    tools: tools.map((tool) => tool.function.name),
    system: textOf(messages.find(({ role }) => role === 'system')?.content),
    lastResult: textOf(messages.findLast(({ role }) => role === 'tool')?.content),
  }),
  say: (content) => completionEvents({ content }, 'stop'),
  call: (id, name, args) =>
    completionEvents(
      { tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: args } }] },
      'tool_calls',
    ),
};

function completionEvents(delta, reason) {
  const chunks = [{ delta: { role: 'assistant', ...delta } }, { delta: {}, finish_reason: reason }];
  const events = chunks.map((choice) => JSON.stringify({ choices: [{ index: 0, ...choice }] }));
  return [...events, '[DONE]'].map((event) => `data: ${event}`);
}

/** A model on loopback whose every answer the test gives. `nextRequest()` waits for DSH to ask. */
export async function startModel(t) {
  const arrivals = new EventEmitter();
  const queue = on(arrivals, 'request');
  let calls = 0;

  const { origin } = await serve(t, async (request, response) => {
    const protocol = request.url.includes('/messages') ? MESSAGES : COMPLETIONS;
    const body = await json(request);
    const answer = (events) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`${events.join('\n\n')}\n\n`);
    const say = (text) => answer(protocol.say(text));
    // DSH also asks for a title for the session, with no tools.
    if (!body.tools?.length) return say('A test');
    arrivals.emit('request', {
      messages: body.messages,
      ...protocol.read(body),
      say,
      call: (name, args) => answer(protocol.call(`call-${++calls}`, name, JSON.stringify(args))),
    });
  });
  return { origin, nextRequest: async () => (await queue.next()).value[0] };
}
