import { parseArgs, type ParseArgsOptionsConfig } from 'node:util';
import { messageOf, ToolError } from '../errors.ts';

export interface Command {
  name: string;
  summary: string;
  /** The usage line and the command's own options. The common ones are appended. */
  help: string;
  run(args: string[]): Promise<void>;
  /** Shows a failure, if not as text on standard error. */
  report?(error: ToolError): void;
}

export interface CommonOptions {
  config?: string | undefined;
  yes?: boolean | undefined;
}

const COMMON_OPTIONS = {
  config: { type: 'string' },
  yes: { type: 'boolean', short: 'y' },
  help: { type: 'boolean', short: 'h' },
} as const;

export const COMMON_HELP = `  --config FILE      JSON that maps a row id, such as "gh-pages-artifacts", to its options
  -y, --yes          Approve without being asked
  -h, --help         Show this help`;

/** Finds the command's name. The common options may come before it. */
export function parseCommandLine(args: string[]) {
  const { values, tokens } = parseArgs({ args, options: COMMON_OPTIONS, strict: false, tokens: true });
  const first = tokens.find((token) => token.kind === 'positional');
  return {
    name: first?.value,
    rest: args.filter((_, index) => index !== first?.index),
    wantsHelp: values.help === true,
    wantsVersion: values['version'] === true,
  };
}

export function parseOptions<const Options extends ParseArgsOptionsConfig>(args: string[], options: Options) {
  try {
    return parseArgs({ args, options: { ...COMMON_OPTIONS, ...options }, allowPositionals: true });
  } catch (thrown) {
    throw usageError(messageOf(thrown).replace(/ To specify a positional.*/s, ''));
  }
}

export function usageError(message: string): ToolError {
  return new ToolError({
    code: 'usage',
    message,
    hint: 'Run "dsh-pages --help", or add --help to a command.',
  });
}
