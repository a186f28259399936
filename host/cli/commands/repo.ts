import { type Command, FLAG, parseOptions, TEXT, usageError } from '../command.ts';
import { Session } from '../session.ts';

export const command: Command = {
  help: `Usage: dsh-pages repo [OWNER/NAME] [OPTIONS]

With a repository or its URL, new pages go there from now on, from DSH too. Pages that exist stay
where they are.

Options:
  --unlink           Go back to the configured repository
  --strategy KIND    shared: one repository for all pages; per-artifact: a new one for each`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { unlink: FLAG, strategy: TEXT }, 1);
    const [repository] = positionals;
    const changes = [
      repository !== undefined && { action: 'link', repository },
      values.unlink === true && { action: 'unlink' },
      values.strategy !== undefined && { action: 'set_strategy', strategy: values.strategy },
    ].filter((change) => change !== false);
    if (changes.length > 1) throw usageError('Give only one of a repository, --unlink and --strategy.');
    const session = new Session(values);
    session.show(await session.call('artifact_repository', changes[0] ?? { action: 'show' }));
  },
};
