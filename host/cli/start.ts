#!/usr/bin/env node
/** Checks Node before loading the command, which an old one may not even parse. Import nothing recent here. */
import type { ToolError } from '../errors.ts';
import { serveFault } from '../mcp/fault.ts';
import { oldNode } from '../system/node-version.ts';
import { EXIT } from './exit.ts';
import { printError, printJson } from './output.ts';

const FOR_MCP =
  'An MCP client has a PATH of its own. In a terminal that has a newer Node, "dsh-pages mcp --entry AGENT" prints settings that name that Node.';

async function refuse(error: ToolError, args: string[]): Promise<void> {
  const isValue = (index: number) => ['--config', '--profile'].includes(args[index - 1] ?? '');
  const command = args.find((word, index) => !word.startsWith('-') && !isValue(index));
  if (command === 'doctor') process.exitCode = EXIT.notReady;
  if (command === 'call' || args.includes('--json')) return printJson({ error });
  printError(error);
  const isForClient = command === 'mcp' && !args.some((word) => /^(--entry|--help|-h)\b/.test(word));
  if (isForClient) await serveFault({ ...error.toJSON(), hint: FOR_MCP });
}

// This stands unless the command runs to its end.
process.exitCode = EXIT.failed;
const error = oldNode();
void (error ? refuse(error, process.argv.slice(2)) : import(new URL('main.js', import.meta.url).href));
