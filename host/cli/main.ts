import { codeOf, ToolError } from '../errors.ts';
import { version } from '../package.ts';
import { type Command, COMMON_HELP, parseCommandLine, suggest, usageError } from './command.ts';
import { COMMANDS } from './commands/index.ts';
import { EXIT, exitStatus } from './exit.ts';
import { printError, printJson } from './output.ts';

function overview(): string {
  const lines = [...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(9)}${summary}`);
  return `Turn your work into a link.

Usage: dsh-pages COMMAND [OPTIONS]

Commands:
${lines.join('\n')}

Options:
${COMMON_HELP}
  --version          Show the version

Examples:
  dsh-pages preview report.md    See the page; this needs no token
  dsh-pages publish report.md    Get its link; run it again to update the same link
  dsh-pages publish --help       See a command's options`;
}

async function main(args: string[]): Promise<number> {
  const { name, rest, wantsVersion, wantsHelp, wantsJson } = parseCommandLine(args);
  let command: Command | undefined;
  try {
    if (wantsVersion) return show(version());
    if (name === undefined && (wantsHelp || args.length === 0)) return show(overview());
    const entry = COMMANDS.get(name ?? '');
    if (!entry) throw name === undefined ? usageError('No command was given.') : noSuchCommand(name);
    ({ command } = await entry.load());
    if (wantsHelp) return show(`${entry.summary}.\n\n${command.help}\n${COMMON_HELP}`);
    return (await command.run(rest)) ?? EXIT.done;
  } catch (thrown) {
    const error = ToolError.from(thrown);
    if (wantsJson || command?.isPlumbing) printJson({ error });
    else printError(error);
    return command?.isPlumbing ? EXIT.failed : exitStatus(error);
  }
}

function noSuchCommand(name: string): ToolError {
  const isPath = /[./\\]/.test(name);
  const advice = isPath ? ' To publish it, put "publish" before it.' : suggest(name, [...COMMANDS.keys()]);
  return usageError(`There is no command "${name}".${advice}`);
}

function show(text: string): number {
  console.log(text);
  return EXIT.done;
}

// A reader that has seen enough, such as `head`, is no fault, and must not cut a change short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
}
process.exitCode = await main(process.argv.slice(2));
// A shell stops a loop of commands only if the signal itself ended this one.
if (process.exitCode === EXIT.interrupted && process.platform !== 'win32') {
  process.once('beforeExit', () => process.kill(process.pid, 'SIGINT'));
}
