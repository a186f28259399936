/**
 * MCP asks the client something by ending the request with "input required", and the client repeats
 * the request with its answer. The call waits here meanwhile, so the plan that was shown is the
 * plan that is applied. For clients from before 2026 the SDK plays those rounds itself.
 */
import {
  type CallToolRequestParams,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequest,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type InputResponseView,
  ProtocolError,
  ProtocolErrorCode,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';

export const ANSWER_MS = 30 * 60_000;
/** A waiting call holds a thread, and a client need not say that it has given up on one. */
const MOST_WAITING = 16;
const KEY = 'answer';

type Turn = CallToolResult | InputRequiredResult;
type Task = (client: Client) => Promise<CallToolResult>;

/** The client, as one call sees it. */
export interface Client {
  capabilities: ClientCapabilities;
  signal: AbortSignal;
  ask(request: InputRequest): Promise<InputResponseView>;
  /** The addresses of its roots. None if it has none, or fails to list them. */
  roots(): Promise<string[]>;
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
        ? new Conversation(name, this.#capabilities(context), task)
        : this.#resume(state, name);
    const turn = await conversation.nextTurn(context);
    if (conversation.isWaiting) this.#keep(conversation);
    return turn;
  }

  #capabilities({ mcpReq: { envelope } }: ServerContext): ClientCapabilities {
    return declaredCapabilities(envelope) ?? this.#server.getClientCapabilities() ?? {};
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

/** From 2026, each request carries them. */
function declaredCapabilities(envelope: unknown): ClientCapabilities | undefined {
  return (envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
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

  constructor(tool: string, capabilities: ClientCapabilities, task: Task) {
    this.tool = tool;
    this.#start = () =>
      task({
        capabilities,
        signal: this.#cancellation.signal,
        ask: (request) => this.#ask(request),
        roots: async () => (capabilities.roots ? this.#roots() : []),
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

  async #roots(): Promise<string[]> {
    const { envelope, send } = this.#context!.mcpReq;
    // A client from before 2026 is asked directly: in a round that the SDK plays, its error would end the call.
    const answer = declaredCapabilities(envelope)
      ? await this.#ask(inputRequired.listRoots())
      : await send({ method: 'roots/list' }, { signal: this.#cancellation.signal }).catch(() => ({
          roots: [],
        }));
    return 'roots' in answer ? answer.roots.map(({ uri }) => uri) : [];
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
