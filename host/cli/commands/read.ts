import { type Command, parseOptions, required, TEXT, wholeNumber } from '../command.ts';
import { printContent } from '../output.ts';
import { Session } from '../session.ts';
import { artifactId } from '../sources.ts';

export const command: Command = {
  help: `Usage: dsh-pages read PAGE [OPTIONS]

PAGE is an id, a link, or the path that was published.

Options:
  --rev N            An earlier revision
  --file NAME        Another of the page's text files`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { rev: TEXT, file: TEXT }, 1);
    const session = new Session(values);
    const rev = wholeNumber(values.rev, '--rev');
    const id = await artifactId(session, required(positionals[0], 'an id, a link or a path'));
    const result = await session.call('read_whole', { id, rev, file: values.file });
    session.show(result, ({ value }) => printContent(value.content));
  },
};
