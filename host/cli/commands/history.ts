import { type Command, FLAG, parseOptions, required, TEXT, usageError, wholeNumber } from '../command.ts';
import { printTable, tell } from '../output.ts';
import { Session } from '../session.ts';
import { artifactId } from '../sources.ts';

export const command: Command = {
  help: `Usage: dsh-pages history PAGE [OPTIONS]
       dsh-pages history PAGE --diff [REV]

PAGE is an id, a link, or the path that was published.

Options:
  --diff             Show what has changed since REV (default: the revision before)
  --limit N          Show at most N, from 1 to 100 (default: 30)
  --cursor CURSOR    Go on where an earlier list ended`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { diff: FLAG, limit: TEXT, cursor: TEXT }, 2);
    const [rev, limit] = [wholeNumber(positionals[1], 'REV'), wholeNumber(values.limit, '--limit')];
    if (rev !== undefined && !values.diff) throw usageError('A revision goes with --diff.');
    const session = new Session(values);
    const id = await artifactId(session, required(positionals[0], 'an id, a link or a path'));
    if (values.diff) return session.show(await session.call('artifact_history', { id, action: 'diff', rev }));

    const wanted = { id, action: 'list', limit, cursor: values.cursor };
    session.show(await session.call('artifact_history', wanted), ({ value }) => {
      printTable(
        ['REV', 'DATE', 'TITLE'],
        (value.revisions ?? []).map((past) => [past.rev, past.date, past.title]),
      );
      if (value.nextCursor) tell(`There are more: --cursor '${value.nextCursor}' shows them.`);
    });
  },
};
