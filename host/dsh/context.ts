/** The parts of DSH that the plugin uses. They are declared here because importing a DSH package breaks DSH. */

export type Dispose = () => unknown;

export interface Session {
  header: { id: string; cwd?: string; origin?: string; delegationDepth?: number };
}

export interface Agent {
  session: Session;
  ctx: Context;
}

/** One tool call in DSH's pipeline. */
export interface Execution {
  callId?: string;
  agent?: Agent;
  signal?: AbortSignal;
}

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: unknown;
  output: {
    schema: unknown;
    render(args: unknown, value: unknown): { type: 'text'; text: string }[];
    presentationMeta(args: unknown, value: unknown): unknown;
  };
  isConcurrencySafe(): boolean;
  execute(args: unknown, execution: Execution): Promise<unknown>;
}

export interface ApprovalRequest {
  agent: Agent;
  toolName: string;
  callId: string | undefined;
  reason: string;
  /** What DSH 0.2 shows. */
  displayReason: { en: string };
  signal: AbortSignal;
}

export interface SkillSummary {
  name: string;
  description: string;
  invocation: { modelInvocable: boolean; userInvocable: boolean };
  source: string;
  provider: string;
}

export interface SkillProvider {
  name: string;
  list(): Promise<(SkillSummary & { rank: number; locator: unknown })[]>;
  get(candidate: SkillSummary): Promise<(SkillSummary & { content: string }) | undefined>;
}

export interface FileSystem {
  resolve(path: string, options: { signal: AbortSignal }): Promise<object>;
  processPath(target: object): string;
  /** Since DSH 0.2. Gives nothing for a file of this machine if the workspace is on another. */
  processPathFromHostPath?(path: string): string | undefined;
  lstat(
    path: string,
    options: object,
    signal: AbortSignal,
  ): Promise<{ type: string; size?: number } | undefined>;
  readBytes(target: object, signal: AbortSignal, maxBytes: number): Promise<Uint8Array>;
  listDir(target: object, signal: AbortSignal): Promise<{ name: string }[]>;
}

export interface Assembly {
  sections: { name: string }[];
}

export interface AssemblyContext {
  agent?: Agent;
}

export interface Services {
  agentPresets: { composedPreset(ctx: Context): string | undefined };
  approval: {
    config?: { policy?: string };
    overrideOf?(session: Session): string | undefined;
    request(request: ApprovalRequest): Promise<string>;
  };
  connection: {
    /** DSH 0.1.0 lacks this, and has `rpc` instead. */
    fetch?: {
      register(route: {
        path: string;
        methods: ['POST'];
        requestBody: 'buffered';
        fetch(request: Request): Promise<Response>;
      }): Dispose;
    };
    rpc: {
      handle(
        channel: string,
        handler: (endpoint: string, payload: unknown) => Promise<{ ok: true; value: unknown }>,
        options: { authority: 'loopback' },
      ): Dispose;
    };
  };
  credentials: {
    resolve(name: string): Promise<{ value: string; source: string } | undefined>;
    set(name: string, value: string): Promise<void>;
    unset(name: string): Promise<void>;
  };
  dshHomePath: () => string;
  fs: FileSystem;
  /** The variables that DSH started with, each with its source: `process`, `project-env` or `user-env`. */
  launchEnvironment: { get(name: string): { value: string; source: string } | undefined };
  sandboxPolicy: { resolve(request: { session: Session }): { mode: string; workspaceRoot?: string } };
  skills: { registerProvider(create: () => SkillProvider): Dispose };
  systemPrompt: {
    section(section: { name: string; order: number; text: string }): Dispose;
    tools(provider: (context: AssemblyContext) => { schemas: [] }): Dispose;
    assemble(context: AssemblyContext): Promise<Assembly>;
  };
  tools: {
    register(definition: ToolDefinition): Dispose;
    restrict(filter: { deny: string[] }): Dispose;
    get(name: string, scope?: Agent): unknown;
  };
  /** Since DSH 0.2. A model can move it to any folder without asking. */
  workingDirectory: { get(session: Session): string | undefined };
  workspaceRegistry: { list(): { path: string }[] };
}

export interface Events {
  'agent/created'(payload: { agent: Agent }): Promise<void>;
  'agent/disposed'(payload: { agent: Agent }): void;
  'system-prompt/assemble'(
    assembly: Assembly,
    context: AssemblyContext,
    next: () => Promise<Assembly>,
  ): Promise<Assembly>;
  'tools/execute'(execution: Execution, next: () => Promise<unknown>): Promise<unknown>;
}

/** A Cordis context. What is registered through it is undone when its plugin unloads. */
export interface Context {
  root: Context;
  tools: Services['tools'];
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  inject<Name extends keyof Services>(
    names: [Name],
    use: (ctx: Context & Pick<Services, Name>) => void,
  ): unknown;
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): Dispose;
  effect(start: () => Dispose): Dispose;
  provide(name: string, service: object): Dispose;
}
