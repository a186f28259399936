import { parseArgs, type ParseArgsOptionsConfig } from 'node:util';
import { messageOf, ToolError } from '../errors.ts';

export interface Command {
  /** The usage line and the command's own options. The common ones are appended. */
  help: string;
  /** Prints JSON whatever happens, and exits with 0 or 1. */
  isPlumbing?: true;
  /** Resolves to the exit status, if that is not 0. */
  run(args: string[]): Promise<number | void>;
}

export interface CommonOptions {
  config?: string | undefined;
  profile?: string | undefined;
  yes?: boolean | undefined;
  json?: boolean | undefined;
}

export const FLAG = { type: 'boolean' } as const;
export const TEXT = { type: 'string' } as const;
export const TEXTS = { type: 'string', multiple: true } as const;

const COMMON_OPTIONS = {
  config: TEXT,
  profile: TEXT,
  json: FLAG,
  yes: { type: 'boolean', short: 'y' },
  help: { type: 'boolean', short: 'h' },
} as const;

export const COMMON_HELP = `  --json             Print the result, or the error, as JSON
  --config FILE      JSON that maps a row id, such as "gh-pages-artifacts", to its options
  --profile NAME     Take the options from this DSH profile (default: web, or the first that has any)
  -y, --yes          Approve without being asked
  -h, --help         Show this help`;

/** Finds the command's name. The common options may come before it, and so may the word "help". */
export function parseCommandLine(args: string[]) {
  const { values, tokens } = parseArgs({ args, options: COMMON_OPTIONS, strict: false, tokens: true });
  const [first, second] = tokens.filter((token) => token.kind === 'positional');
  const isHelp = first?.value === 'help';
  return {
    name: (isHelp ? second : first)?.value,
    rest: args.filter((_, index) => index !== first?.index),
    wantsHelp: isHelp || values.help === true,
    wantsJson: values.json === true,
    wantsVersion: first === undefined && values['version'] === true,
  };
}

/** `most` is how many words the command takes besides its options. */
export function parseOptions<const Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
  most: number,
) {
  const known = { ...COMMON_OPTIONS, ...options };
  let parsed;
  try {
    parsed = parseArgs({ args, options: known, allowPositionals: true, tokens: true });
  } catch (thrown) {
    const message = messageOf(thrown).replace(/ To specify a positional.*/s, '');
    const unknown = /^Unknown option '(.+)'/.exec(message)?.[1];
    const flags = Object.keys(known).map((name) => `--${name}`);
    throw usageError(message + (unknown ? suggest(unknown, flags) : ''));
  }
  if (parsed.positionals.length > most) throw usageError('The command was given too many arguments.');
  // A tool would take it as left out, and --id "$UNSET" would publish a private page in the clear.
  for (const token of parsed.tokens) {
    if (token.kind === 'option-terminator' || token.value?.trim() !== '') continue;
    const what = token.kind === 'option' ? `The value of ${token.rawName}` : 'An argument';
    throw usageError(`${what} is empty. Is a variable not set?`);
  }
  return parsed;
}

/** A sentence that offers the name which is one slip of a key away from `word`, if there is one. */
export function suggest(word: string, names: string[]): string {
  const variants = (text: string) => [
    text,
    ...text.split('').map((_, at) => text.slice(0, at) + text.slice(at + 1)),
  ];
  const typed = new Set(variants(word.toLowerCase()));
  const near = names.find((name) => variants(name).some((variant) => typed.has(variant)));
  return near ? ` Did you mean "${near}"?` : '';
}

export function required(word: string | undefined, what: string): string {
  if (!word) throw usageError(`The command needs ${what}.`);
  return word;
}

export function wholeNumber(word: string | undefined, what: string): number | undefined {
  if (word === undefined) return undefined;
  if (!/^\d{1,15}$/.test(word)) throw usageError(`${what} must be a whole number, not "${word}".`);
  return Number(word);
}

/** An option that would be ignored is refused, above all one such as --private. */
export function refuseOptions(values: Record<string, unknown>, names: string[], context: string): void {
  const given = names.find((name) => values[name] !== undefined);
  if (given) throw usageError(`--${given} does not go with ${context}.`);
}

export function usageError(message: string): ToolError {
  return new ToolError({
    code: 'usage',
    message,
    hint: 'Run "dsh-pages --help", or add --help to a command.',
  });
}
