#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { ToolError } from '../errors.ts';
import { MANIFEST } from '../package.ts';
import { type Command, COMMON_HELP, parseCommandLine, usageError } from './command.ts';
import { call } from './commands/call.ts';
import { setup } from './commands/setup.ts';
import { printError } from './terminal.ts';

const COMMANDS = new Map<string, Command>([call, setup].map((command) => [command.name, command]));
const INTERRUPTED_STATUS = 130;

function overview(): string {
  const lines = [...COMMANDS.values()].map(({ name, summary }) => `  ${name.padEnd(8)}${summary}`);
  return `Turn your work into a link.

Usage: dsh-pages COMMAND [OPTIONS]

Commands:
${lines.join('\n')}

Options:
${COMMON_HELP}
  --version          Show the version`;
}

async function main(args: string[]): Promise<void> {
  const { name, rest, wantsVersion, wantsHelp } = parseCommandLine(args);
  const command = COMMANDS.get(name ?? '');
  try {
    if (wantsVersion)
      return console.log((JSON.parse(readFileSync(MANIFEST, 'utf8')) as { version: string }).version);
    if (name === undefined && (wantsHelp || args.length === 0)) return console.log(overview());
    if (!command)
      throw usageError(name === undefined ? 'No command was given.' : `There is no command "${name}".`);
    if (wantsHelp) return console.log(`${command.summary}.\n\n${command.help}\n${COMMON_HELP}`);
    await command.run(rest);
  } catch (thrown) {
    const error = ToolError.from(thrown);
    (command?.report ?? printError)(error);
    process.exitCode = error.code === 'cancelled' ? INTERRUPTED_STATUS : 1;
  }
}

await main(process.argv.slice(2));
