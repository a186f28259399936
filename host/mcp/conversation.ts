/**
 * MCP asks the client something by ending the request with "input required", and the client repeats
 * the request with its answer. The call waits here meanwhile, so the plan that was shown is the
 * plan that is applied. A client from before 2026 is sent a request instead.
 */
import {
  type CallToolRequestParams,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type Implementation,
  type InputRequest,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type InputResponseView,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
  type StandardSchemaV1,
} from '@modelcontextprotocol/server';

const ANSWER_MS = 30 * 60_000;
/** A waiting call holds a thread, and a client need not say that it has given up on one. */
const MOST_WAITING = 16;
const KEY = 'answer';
/** The SDK's own check would refuse the bare paths that Cursor gives as roots. */
const ANY_RESULT: StandardSchemaV1 = {
  '~standard': { version: 1, vendor: 'dsh-pages', validate: (value) => ({ value }) },
};

type Turn = CallToolResult | InputRequiredResult;
type Task = (client: Client) => Promise<CallToolResult>;

/** What a client says of itself. */
interface Introduction {
  name: string | undefined;
  capabilities: ClientCapabilities;
}

/** The client, as one call sees it. */
export interface Client extends Introduction {
  signal: AbortSignal;
  /** The answer is `missing` if the client fails to give one. */
  ask(request: InputRequest): Promise<InputResponseView>;
  progress(message: string): void;
}

export class Conversations {
  readonly #server: Server;
  /** By the state that the client was given, oldest first. */
  readonly #waiting = new Map<string, Conversation>();

  constructor(server: Server) {
    this.#server = server;
  }

  /** Starts `task`, or hands it the answer that it waits for. */
  async take({ name }: CallToolRequestParams, context: ServerContext, task: Task): Promise<Turn> {
    const state = context.mcpReq.requestState<string>();
    const conversation =
      state === undefined
        ? new Conversation(name, this.#introduction(context), task)
        : this.#resume(state, name);
    const turn = await conversation.nextTurn(context);
    if (conversation.isWaiting) this.#keep(conversation);
    return turn;
  }

  #introduction(context: ServerContext): Introduction {
    const envelope = envelopeOf(context);
    return {
      name: (envelope[CLIENT_INFO_META_KEY] ?? this.#server.getClientVersion())?.name,
      capabilities: envelope[CLIENT_CAPABILITIES_META_KEY] ?? this.#server.getClientCapabilities() ?? {},
    };
  }

  #resume(state: string, tool: string): Conversation {
    const conversation = this.#waiting.get(state);
    if (conversation?.tool !== tool || !conversation.isWaiting) {
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        'That question has expired or was answered already. Call the tool afresh.',
      );
    }
    this.#waiting.delete(state);
    return conversation;
  }

  #keep(conversation: Conversation): void {
    this.#waiting.set(conversation.state, conversation);
    for (const [state, other] of this.#waiting) if (!other.isWaiting) this.#waiting.delete(state);
    if (this.#waiting.size > MOST_WAITING) this.#waiting.values().next().value!.cancel();
  }
}

/** From 2026, each request introduces its client. Before that, this is empty. */
function envelopeOf({ mcpReq }: ServerContext): {
  [CLIENT_INFO_META_KEY]?: Implementation;
  [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities;
} {
  return mcpReq.envelope ?? {};
}

/** One call, across the requests that carry it. */
class Conversation {
  readonly tool: string;
  /** Names the open question. It cannot be guessed, and serves once. */
  state = '';
  readonly #cancellation = new AbortController();
  readonly #start: () => Promise<CallToolResult>;
  #turn = Promise.withResolvers<Turn>();
  #context: ServerContext | undefined;
  #answer: ((response: InputResponseView) => void) | undefined;
  #steps = 0;

  constructor(tool: string, introduction: Introduction, task: Task) {
    this.tool = tool;
    this.#start = () =>
      task({
        ...introduction,
        signal: this.#cancellation.signal,
        ask: (request) => this.#ask(request),
        progress: (message) => this.#progress(message),
      });
  }

  get isWaiting(): boolean {
    return this.#answer !== undefined;
  }

  nextTurn(context: ServerContext): Promise<Turn> {
    const { signal, inputResponses } = context.mcpReq;
    this.#context = context;
    this.#turn = Promise.withResolvers();
    signal.addEventListener('abort', () => this.cancel());
    if (signal.aborted) this.#cancellation.abort();
    if (this.#answer) this.#answer(inputResponse(inputResponses, KEY));
    else
      this.#start().then(
        (result) => this.#turn.resolve(result),
        (thrown) => this.#turn.reject(thrown),
      );
    return this.#turn.promise;
  }

  cancel(): void {
    this.#cancellation.abort();
    this.#answer?.({ kind: 'missing' });
  }

  #ask(request: InputRequest): Promise<InputResponseView> {
    const isFrom2026 = CLIENT_CAPABILITIES_META_KEY in envelopeOf(this.#context!);
    return isFrom2026 ? this.#askByEndingTurn(request) : this.#askByRequest(request);
  }

  #askByEndingTurn(request: InputRequest): Promise<InputResponseView> {
    return new Promise((resolve) => {
      const expiry = setTimeout(() => this.cancel(), ANSWER_MS).unref();
      this.#answer = (response) => {
        clearTimeout(expiry);
        this.#answer = undefined;
        resolve(response);
      };
      this.state = crypto.randomUUID();
      this.#turn.resolve(inputRequired({ inputRequests: { [KEY]: request }, requestState: this.state }));
    });
  }

  /** The SDK could play the rounds for an older client, but the client's error would then end the call. */
  async #askByRequest(request: InputRequest): Promise<InputResponseView> {
    // Only a person needs longer than the SDK's minute.
    const timeout = request.method === 'elicitation/create' ? ANSWER_MS : undefined;
    const options = { signal: this.#cancellation.signal, timeout };
    const answer = await this.#context!.mcpReq.send(request, ANY_RESULT, options).catch(() => undefined);
    return inputResponse({ [KEY]: answer }, KEY);
  }

  #progress(message: string): void {
    const { _meta: meta, notify } = this.#context!.mcpReq;
    const progressToken = meta?.progressToken;
    if (progressToken === undefined) return;
    this.#steps += 1;
    const params = { progressToken, progress: this.#steps, message };
    // A client that has gone needs no progress.
    notify({ method: 'notifications/progress', params }).catch(() => {});
  }
}
