import { type Command, parseOptions, required, wholeNumber } from '../command.ts';
import { printLink } from '../links.ts';
import { Session } from '../session.ts';
import { artifactId } from '../sources.ts';

export const command: Command = {
  help: `Usage: dsh-pages restore PAGE REV [OPTIONS]

PAGE is an id, a link, or the path that was published. REV comes back as a new revision, so
nothing is lost. Your local file is not changed.

Options:`,

  async run(args) {
    const { values, positionals } = parseOptions(args, {}, 2);
    const page = required(positionals[0], 'an id, a link or a path');
    const rev = wholeNumber(required(positionals[1], 'a revision, as "history" lists them'), 'REV');
    const session = new Session(values);
    const id = await artifactId(session, page);
    session.show(await session.call('artifact_history', { id, action: 'restore', rev }), printLink);
  },
};
