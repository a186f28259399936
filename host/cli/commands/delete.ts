import { type Command, parseOptions, required } from '../command.ts';
import { tell } from '../output.ts';
import { Session } from '../session.ts';
import { artifactId } from '../sources.ts';

export const command: Command = {
  help: `Usage: dsh-pages delete PAGE [OPTIONS]

PAGE is an id, a link, or the path that was published. The link is never used again. The content
stays in the repository's git history, and your local file stays too.

Options:`,

  async run(args) {
    const { values, positionals } = parseOptions(args, {}, 1);
    const session = new Session(values);
    const id = await artifactId(session, required(positionals[0], 'an id, a link or a path'));
    session.show(await session.call('artifact_delete', { id }), ({ text }) => tell(text));
  },
};
