import { type Command, FLAG, parseOptions, refuseOptions, required, usageError } from '../command.ts';
import { printContent, printTable, tell } from '../output.ts';
import { Session } from '../session.ts';

interface Request {
  session: Session;
  path: string;
  id: string | undefined;
  html: boolean | undefined;
}

const ACTIONS = new Map<string, { words: number; run(request: Request): Promise<void> }>([
  ['list', { words: 0, run: list }],
  ['read', { words: 2, run: read }],
  ['history', { words: 1, run: history }],
  ['diff', { words: 2, run: diff }],
  ['restore', { words: 2, run: restore }],
  ['delete', { words: 1, run: remove }],
]);

export const command: Command = {
  help: `Usage: dsh-pages shelf [list]
       dsh-pages shelf read NAME [REVISION]
       dsh-pages shelf history NAME
       dsh-pages shelf diff NAME [REVISION]
       dsh-pages shelf restore NAME REVISION
       dsh-pages shelf delete NAME

The shelf is a folder on this machine, shared with DSH, and needs no token.

Examples:
  dsh-pages publish plan.md --to shelf    Put a draft on it
  dsh-pages publish --shelf plan          Give a draft a link

Options:
  --html             With read, print the whole page instead of its source`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { html: FLAG }, 3);
    const [name = 'list', ...words] = positionals;
    const action = ACTIONS.get(name);
    if (!action) throw usageError(`"shelf" has no action "${name}".`);
    if (words.length > action.words) throw usageError(`"shelf ${name}" was given too many arguments.`);
    if (name !== 'read') refuseOptions(values, ['html'], `"shelf ${name}"`);
    const path = name === 'list' ? '' : required(words[0], "a draft's name");
    await action.run({ session: new Session(values), path, id: words[1], html: values.html });
  },
};

async function list({ session }: Request): Promise<void> {
  session.show(await session.call('artifact', { command: 'list' }), ({ value, text }) => {
    const rows = (value.artifacts ?? []).map(({ name, modified, bytes, title }) => [
      name,
      modified,
      bytes,
      title,
    ]);
    printTable(['NAME', 'MODIFIED', 'BYTES', 'TITLE'], rows);
    if (rows.length === 0) tell(text);
  });
}

async function read({ session, path, id, html }: Request): Promise<void> {
  session.show(await session.call('artifact_revisions', { action: 'read', path, id }), ({ value }) =>
    printContent((html ? undefined : value.source) ?? value.content!),
  );
}

async function history({ session, path }: Request): Promise<void> {
  session.show(await session.call('artifact_revisions', { action: 'list', path }), ({ value, text }) => {
    const rows = (value.revisions ?? []).map(({ id, written, title = '' }) => [id, written, title]);
    printTable(['REVISION', 'WRITTEN', 'TITLE'], rows);
    if (rows.length === 0) tell(text);
  });
}

async function diff({ session, path, id }: Request): Promise<void> {
  const args = { action: 'diff', path, id };
  session.show(await session.call('artifact_revisions', args), ({ text }) => printContent(text));
}

async function restore({ session, path, id }: Request): Promise<void> {
  const args = { action: 'restore', path, id: required(id, 'a revision') };
  session.show(await session.call('artifact_revisions', args), ({ text }) => tell(text));
}

async function remove({ session, path }: Request): Promise<void> {
  session.show(await session.call('artifact', { command: 'delete', path }), ({ text }) => tell(text));
}
