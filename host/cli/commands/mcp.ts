import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ToolError } from '../../errors.ts';
import { AGENTS, type Launch } from '../../mcp/entry.ts';
import { serveFault } from '../../mcp/fault.ts';
import { type Options, serve } from '../../mcp/server.ts';
import { COMMAND_SCRIPT } from '../../package.ts';
import { dshHome, expandHome } from '../../system/home.ts';
import { type Command, type CommonOptions, FLAG, parseOptions, TEXT, usageError } from '../command.ts';
import { loadConfig } from '../config.ts';
import { exitStatus } from '../exit.ts';
import { print, printError, printJson, tell } from '../output.ts';
import { realPath } from '../sources.ts';

const AGENT_NAMES = [...AGENTS.keys()].join(', ');
const ONLY_APPROVAL = `This agent cannot show a question, so the entry has --yes. Its own prompt before each tool is
your only approval: allow only the read-only tools for good.`;

interface Values extends CommonOptions {
  root?: string | undefined;
  git?: boolean | undefined;
}

export const command: Command = {
  help: `Usage: dsh-pages mcp [OPTIONS]

An MCP client starts this and talks to it over standard input and output. Changes are approved
through the client's elicitation; a client that cannot ask needs --yes.

Examples:
  dsh-pages mcp --entry cursor
  dsh-pages mcp --entry claude-desktop --root ~/Documents/pages

Options:
  --entry AGENT      Print that agent's settings for this server, with the other options given:
                     ${AGENT_NAMES}
  --root FOLDER      The workspace (default: the client's roots, else the current folder, but
                     never the home folder)
  --git              Offer the git tools too`,

  async run(args) {
    const { values } = parseOptions(args, { entry: TEXT, root: TEXT, git: FLAG }, 0);
    if (values.entry !== undefined) return printEntry(values.entry, values);
    try {
      return await serve(await serverOptions(values));
    } catch (thrown) {
      const error = ToolError.from(thrown);
      printError(error);
      await serveFault(error);
      return exitStatus(error);
    }
  },
};

async function serverOptions(values: Values): Promise<Options> {
  // No shell has seen what a client's settings hold.
  const root = values.root === undefined ? undefined : realPath(expandHome(values.root));
  if (root !== undefined && !statSync(root).isDirectory()) throw usageError('--root must be a folder.');
  return { config: await loadConfig(values), git: values.git ?? false, yes: values.yes ?? false, root };
}

async function printEntry(name: string, values: Values): Promise<void> {
  const agent = AGENTS.get(name);
  if (!agent) throw usageError(`--entry takes one of ${AGENT_NAMES}. Most other agents take cursor's.`);
  const { root, git, yes } = await serverOptions(values);
  const launch: Launch = { command: process.execPath, args: [COMMAND_SCRIPT, 'mcp'] };
  if (root !== undefined) launch.args.push('--root', root);
  if (values.config !== undefined) launch.args.push('--config', resolve(values.config));
  if (values.profile !== undefined) launch.args.push('--profile', values.profile);
  if (git) launch.args.push('--git');
  if (yes || agent.cannotAsk) launch.args.push('--yes');
  if (process.env['DSH_HOME']) launch.env = { DSH_HOME: dshHome() };

  if (values.json) printJson(launch);
  else print(agent.format(launch));
  tell(`\n${agent.instruction}`);
  if (agent.cannotAsk) tell(ONLY_APPROVAL);
  if (agent.needsRoot && root === undefined) tell('To publish files, and not only text, add --root FOLDER.');
  tell(`An agent may not pass your environment on, so keep the token in ${join(dshHome(), '.env')}.`);
}
