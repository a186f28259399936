/** What the main thread and a worker say to each other. */
import type { MessagePort } from 'node:worker_threads';
import type { Deadlines } from '../limits.ts';
import type { Approval, Credentials, Git, Http, Tools, Workspace } from '../world.ts';

export interface Setup {
  /** The folder of the transpiled components. */
  components: string;
  deadlines: Deadlines;
  /** Answers arrive on the port, and `answered[0]` becomes 1. */
  answers: MessagePort;
  answered: Int32Array;
}

export interface CallJob {
  run: 'call';
  tool: string;
  arguments: string;
  config: string;
  caller: Tools.Caller;
  grant: Tools.Grant;
  home: string;
}

export type Job =
  | CallJob
  | { run: 'describe'; config: string; caller: Tools.Caller | undefined }
  | { run: 'grantFor'; tool: string; config: string };

export interface JobResults {
  call: Tools.Outcome;
  describe: Tools.Catalog;
  grantFor: Tools.Grant;
}

export type ComponentName = 'pages' | 'diagram';
export type CoreModules = Record<string, WebAssembly.Module>;
export type Exchange = Omit<Http.Request, 'credential'>;
export type Reply = Http.Result<Http.Response, Http.Failure>;

export type GitResult = Git.Result<Git.Output, Git.Error>;

export interface GitRun extends Git.Command {
  program: string;
  folder: string;
  timeoutMs: number;
}

export interface Held {
  value: string;
  source: Credentials.Source;
}

export interface FileFacts {
  kind: Workspace.Kind;
  size: number;
}

/** What a worker cannot do without the main thread. The rules are applied before it asks. */
export interface Services {
  compile(component: ComponentName): Promise<CoreModules>;
  send(batch: Exchange[]): Promise<Reply[]>;
  realPath(path: string): Promise<string>;
  inspect(paths: string[]): Promise<(FileFacts | undefined)[]>;
  readFile(path: string, maxBytes: number): Promise<Uint8Array>;
  listNames(path: string): Promise<string[]>;
  git(batch: GitRun[]): Promise<GitResult[]>;
  lock(repository: string): Promise<void>;
  /** Variables of the process, whose worker has none. */
  environment(names: string[]): Promise<(Held | undefined)[]>;
  resolve(secrets: Tools.Secret[]): Promise<(Held | undefined)[]>;
  ask(question: string, personOnly: boolean): Promise<Approval.Answer>;
  sleep(ms: number): Promise<void>;
  progress(message: string): Promise<void>;
}

export type Answer = { value: unknown } | { failure: string };

export type FromWorker =
  | { service: keyof Services; parameters: unknown[] }
  | { result: Http.Result<JobResults[Job['run']], Tools.Error>; memoryBytes: number };
