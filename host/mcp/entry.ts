/** The settings with which each agent starts this server, in that agent's own format. */

/** `command` and every path in `args` are absolute, since an agent has its own PATH and folder. */
export interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Agent {
  /** What to do with the entry. */
  instruction: string;
  format(launch: Launch): string;
  /** It has no elicitation, and so needs --yes. */
  cannotAsk?: true;
  /** It names no folder and starts the server in none. */
  needsRoot?: true;
}

const NAME = 'dsh-pages';

const CODEX_WAITS = ['# Otherwise "codex exec" may begin before the tools are there.', 'required = true'];
const WE_ASK = '# dsh-pages asks for itself, with the link and the files, so Codex need not ask first.';
const NOBODY_ASKS =
  '# With --yes, nobody approves a change. "codex exec" needs this line; remove it to have Codex ask you.';

export const AGENTS = new Map<string, Agent>(
  Object.entries({
    'claude-code': { instruction: 'Run this command.', format: claudeCommand },
    codex: { instruction: 'Add this to ~/.codex/config.toml.', format: codexTable },
    vscode: {
      instruction: 'Run "MCP: Open User Configuration" in VS Code, and merge this into that file.',
      format: jsonUnder('servers'),
    },
    cursor: { instruction: 'Merge this into ~/.cursor/mcp.json.', format: jsonUnder('mcpServers') },
    gemini: {
      instruction: 'Merge this into ~/.gemini/settings.json.',
      format: jsonUnder('mcpServers'),
      cannotAsk: true,
    },
    'claude-desktop': {
      instruction: 'Merge this into claude_desktop_config.json (Settings, Developer, Edit Config).',
      format: jsonUnder('mcpServers'),
      cannotAsk: true,
      needsRoot: true,
    },
  } satisfies Record<string, Agent>),
);

function jsonUnder(key: string): Agent['format'] {
  return (launch) => JSON.stringify({ [key]: { [NAME]: launch } }, undefined, 2);
}

function claudeCommand({ command, args, env = {} }: Launch): string {
  const variables = Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`]);
  const words = ['claude', 'mcp', 'add', NAME, '--scope', 'user', ...variables, '--', command, ...args];
  return words.map(forShell).join(' ');
}

function forShell(word: string): string {
  if (/^[\w/.:=-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** JSON's strings and lists are TOML's too. */
function codexTable({ command, args, env = {} }: Launch): string {
  const isUnattended = args.includes('--yes');
  return [
    `[mcp_servers.${NAME}]`,
    `command = ${JSON.stringify(command)}`,
    `args = ${JSON.stringify(args)}`,
    ...Object.entries(env).map(([name, value]) => `env.${name} = ${JSON.stringify(value)}`),
    isUnattended ? NOBODY_ASKS : WE_ASK,
    'default_tools_approval_mode = "approve"',
    '# Waiting for a deployment takes up to five minutes.',
    'tool_timeout_sec = 600',
    ...(isUnattended ? CODEX_WAITS : []),
  ].join('\n');
}
