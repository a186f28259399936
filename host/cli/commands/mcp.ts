import { serve } from '../../mcp/server.ts';
import { type Command, FLAG, parseOptions, TEXT } from '../command.ts';
import { loadConfig } from '../config.ts';
import { realPath } from '../sources.ts';

export const command: Command = {
  help: `Usage: dsh-pages mcp [OPTIONS]

An MCP client starts this and talks to it over standard input and output. Changes are approved
through the client's elicitation; a client without it needs --yes.

Example, in a client's settings:
  {"mcpServers": {"dsh-pages": {"command": "dsh-pages", "args": ["mcp"]}}}

Options:
  --root FOLDER      The workspace (default: the client's roots, else the current folder)
  --git              Offer the git tools too`,

  async run(args) {
    const { values } = parseOptions(args, { root: TEXT, git: FLAG }, 0);
    const root = values.root === undefined ? undefined : realPath(values.root);
    await serve({
      config: await loadConfig(values),
      git: values.git ?? false,
      yes: values.yes ?? false,
      root,
    });
  },
};
