import type { Tools } from '#tools';
import { consentingInAdvance } from '../engine/door.ts';
import { type Config, Engine } from '../engine/engine.ts';
import { localFiles } from '../system/files.ts';
import { dshHome } from '../system/home.ts';
import { localSecrets } from '../system/secrets.ts';
import { viaNodeHttp } from '../system/transports.ts';
import type { CommonOptions } from './command.ts';
import { loadConfig } from './config.ts';
import { print, printJson } from './output.ts';
import { askOnTerminal, endProgress, showProgress } from './terminal.ts';

export type Output<Tool extends keyof Tools> = Tools[Tool]['output'];
/** The values are as the person typed them. The component checks them. */
type Input<Tool extends keyof Tools> = { [Name in keyof Tools[Tool]['input']]: unknown };

type Door = 'terminal' | 'script';

export interface Result<Value> {
  value: Value;
  text: string;
}

/** One command's calls to the component. From its start, Ctrl-C cancels them. */
export class Session {
  readonly #engine = new Engine({ transport: viaNodeHttp });
  readonly #interruption = new AbortController();
  readonly #options: CommonOptions;
  readonly #door: Door;
  #config: Config | undefined;

  constructor(options: CommonOptions, door: Door = 'terminal') {
    this.#options = options;
    this.#door = door;
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => this.#interruption.abort());
  }

  get signal(): AbortSignal {
    return this.#interruption.signal;
  }

  call<Tool extends keyof Tools>(
    tool: Tool,
    args: Input<Tool>,
    workspace?: string,
  ): Promise<Result<Output<Tool>>> {
    return this.callWithJson(tool, JSON.stringify(args), workspace) as Promise<Result<Output<Tool>>>;
  }

  async callWithJson(tool: string, json: string, workspace = process.cwd()): Promise<Result<unknown>> {
    this.#config ??= await loadConfig(this.#options);
    const home = dshHome();
    try {
      return await this.#engine.call(tool, json, this.#config, {
        caller: { door: this.#door, workspace, remote: false, subagent: false },
        home,
        files: localFiles,
        secrets: localSecrets(home, process.cwd()),
        ask: this.#options.yes ? consentingInAdvance(askOnTerminal) : askOnTerminal,
        progress: showProgress,
        signal: this.signal,
      });
    } finally {
      endProgress();
    }
  }

  /** Prints the value for --json, and otherwise leaves the result to `plainly`. */
  show<Value>(result: Result<Value>, plainly = ({ text }: Result<Value>) => print(text)): void {
    if (this.#options.json) printJson(result.value);
    else plainly(result);
  }
}
