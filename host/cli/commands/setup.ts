import { type Command, FLAG, parseOptions, TEXT } from '../command.ts';
import { Session } from '../session.ts';

export const command: Command = {
  help: `Usage: dsh-pages setup [OPTIONS]

It uses the login of "gh" or your token, asks before it changes anything, and is safe to repeat.
New pages then go to the repository and branch that you name, from DSH too.

Options:
  --owner NAME       The user or organisation that owns the repository (default: you)
  --repo NAME        The repository (default: dsh-artifacts)
  --branch NAME      The branch that Pages serves (default: gh-pages)
  --docs             Serve the site from /docs
  --private          Create a private repository; this needs a paid plan, and the pages stay public
  --author AUTHOR    "Name <email>" for the commits that setup makes`,

  async run(args) {
    const options = { owner: TEXT, repo: TEXT, branch: TEXT, docs: FLAG, private: FLAG, author: TEXT };
    const { config, profile, yes, json, ...wish } = parseOptions(args, options, 0).values;
    const session = new Session({ config, profile, yes, json });
    session.show(await session.call('setup', wish));
  },
};
