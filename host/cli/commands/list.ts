import { type Command, FLAG, parseOptions, TEXT, wholeNumber } from '../command.ts';
import { printTable, tell } from '../output.ts';
import { Session } from '../session.ts';

export const command: Command = {
  help: `Usage: dsh-pages list [TEXT] [OPTIONS]

Newest first. TEXT is looked for in ids, titles, descriptions and repositories. In a pipe, each
line has the id, revision, time, access, link and title, separated by tabs.

Options:
  --deleted          Include deleted pages
  --limit N          Show at most N, from 1 to 200 (default: 50)
  --offset N         Skip the first N`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { deleted: FLAG, limit: TEXT, offset: TEXT }, 1);
    const [query] = positionals;
    const [limit, offset] = [wholeNumber(values.limit, '--limit'), wholeNumber(values.offset, '--offset')];
    const session = new Session(values);
    const result = await session.call('artifact_list', {
      query,
      includeDeleted: values.deleted,
      limit,
      offset,
    });
    session.show(result, ({ value: { artifacts, total, notes, nextOffset } }) => {
      const rows = artifacts.map(({ id, rev, updatedAt, status, url, title, ...item }) => {
        const access = status === 'deleted' ? status : item.private ? 'private' : 'public';
        // A terminal has little room, and the link holds the id.
        if (process.stdout.isTTY) return [rev, updatedAt.slice(0, 'YYYY-MM-DD'.length), access, url, title];
        return [id, rev, updatedAt, access, url, title];
      });
      printTable(['REV', 'UPDATED', 'ACCESS', 'LINK', 'TITLE'], rows);
      if (total === 0) tell(query === undefined ? 'No pages are known.' : 'No page matches.');
      if (nextOffset !== undefined) tell(`There are ${total} in all. --offset ${nextOffset} shows the next.`);
      for (const note of notes) tell(`Note: ${note}`);
    });
  },
};
