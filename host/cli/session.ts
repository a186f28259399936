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

export interface Result<Value = unknown> {
  value: Value;
  text: string;
}

/** One command's calls to the component. From its start, Ctrl-C cancels them. */
export class Session {
  readonly #engine = new Engine({ transport: viaNodeHttp });
  readonly #interruption = new AbortController();
  readonly #options: CommonOptions;
  #config: Config | undefined;

  constructor(options: CommonOptions) {
    this.#options = options;
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => this.#interruption.abort());
  }

  get signal(): AbortSignal {
    return this.#interruption.signal;
  }

  /** `Value` names the part of the tool's output schema that the command prints. Text is JSON already. */
  async call<Value>(tool: string, args: object | string, workspace = process.cwd()): Promise<Result<Value>> {
    const json = typeof args === 'string' ? args : JSON.stringify(args);
    this.#config ??= await loadConfig(this.#options);
    const home = dshHome();
    try {
      const { value, text } = await this.#engine.call(tool, json, this.#config, {
        caller: { door: 'terminal', workspace, subagent: false },
        home,
        files: localFiles,
        secrets: localSecrets(home, process.cwd()),
        ask: this.#options.yes ? consentingInAdvance(askOnTerminal) : askOnTerminal,
        progress: showProgress,
        signal: this.signal,
      });
      return { value: value as Value, text };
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
