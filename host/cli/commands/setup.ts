import { type Command, parseOptions, usageError } from '../command.ts';
import { runTool } from '../run-tool.ts';
import { printable } from '../terminal.ts';

export const setup: Command = {
  name: 'setup',
  summary: 'Create the repository for your pages and turn on GitHub Pages',
  help: `Usage: dsh-pages setup [OPTIONS]

It uses the login of "gh" or your token, asks before it changes anything, and is safe to repeat.

Options:
  --owner NAME       The user or organisation that owns the repository (default: you)
  --repo NAME        The repository (default: dsh-artifacts)
  --branch NAME      The branch that Pages serves (default: gh-pages)
  --docs             Serve the site from /docs
  --private          Create a private repository; this needs a paid plan, and the pages stay public
  --author AUTHOR    "Name <email>" for the commits`,

  async run(args) {
    const { values, positionals } = parseOptions(args, {
      owner: { type: 'string' },
      repo: { type: 'string' },
      branch: { type: 'string' },
      docs: { type: 'boolean' },
      private: { type: 'boolean' },
      author: { type: 'string' },
    });
    if (positionals.length > 0)
      throw usageError(`"setup" takes only options, but was given "${positionals[0]}".`);
    const { config, yes, ...toolArguments } = values;
    const { text } = await runTool('setup', JSON.stringify(toolArguments), { config, yes });
    console.log(printable(text));
  },
};
