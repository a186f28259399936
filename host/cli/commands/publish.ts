import { pathToFileURL } from 'node:url';
import {
  type Command,
  FLAG,
  parseOptions,
  refuseOptions,
  required,
  TEXT,
  TEXTS,
  usageError,
} from '../command.ts';
import { EXIT } from '../exit.ts';
import { exitStatusOf, printLink, showQr } from '../links.ts';
import { printTable, tell } from '../output.ts';
import { type Result, Session } from '../session.ts';
import { PAGE_HELP, PAGE_OPTIONS, readSource, type Source } from '../sources.ts';

const OPTIONS = {
  ...PAGE_OPTIONS,
  to: TEXT,
  shelf: TEXT,
  private: FLAG,
  public: FLAG,
  new: FLAG,
  id: TEXT,
  slug: TEXT,
  'rotate-key': FLAG,
  'remove-asset': TEXTS,
  wait: FLAG,
  qr: FLAG,
  'dry-run': FLAG,
  note: TEXT,
  name: TEXT,
};
const FOR_PAGES_ONLY = 'private public id slug rotate-key remove-asset wait title description asset'.split(
  ' ',
);

type Values = ReturnType<typeof parseOptions<typeof OPTIONS>>['values'];
type DryRun = { sizes?: { name: string; bytes: number }[]; secretFound?: boolean };

const DESTINATIONS = new Map([
  ['pages', { send: toPages, refuses: ['note', 'name'] }],
  ['htmlrun', { send: toHtmlRun, refuses: [...FOR_PAGES_ONLY, 'kind', 'name'] }],
  ['shelf', { send: toShelf, refuses: [...FOR_PAGES_ONLY, 'shelf', 'new', 'note', 'qr'] }],
]);

export const command: Command = {
  help: `Usage: dsh-pages publish FILE|FOLDER|- [OPTIONS]

FILE is Markdown or HTML, and the local files that it uses go with it. "-" reads standard input.
Publishing the same path again updates the same link. Only the link goes to standard output.

Examples:
  dsh-pages publish report.md
  dsh-pages publish dist --private --qr
  dsh-pages publish report.md --id weekly --yes --wait

Options:
  --to DESTINATION   pages (the default), htmlrun or shelf
  --private          Encrypt the page, so that only people with the whole link can read it
  --public           With --new, give a private page a public link
  --new              Make a fresh link, and leave the old one as it is
  --id ID            Update the page with this id or link, as on a machine that has not seen it
  --slug ID          Choose the id of a new page
  --rotate-key       Give a private page a new key, and so a new link
  --wait             Wait until the link is live
  --qr               Also show the link as a QR code
  --dry-run          Show what would happen, and publish nothing
  --shelf NAME       Publish a draft from the shelf, in place of FILE
${PAGE_HELP}
  --remove-asset NAME  Take a published file off the page; may be repeated
  --note TEXT        With --to htmlrun, a note on this version
  --name NAME        With --to shelf, the draft's name (default: the file's)`,

  async run(args) {
    const { values, positionals } = parseOptions(args, OPTIONS, 1);
    const [given] = positionals;
    const to = values.to ?? 'pages';
    const destination = DESTINATIONS.get(to);
    if (!destination) throw usageError(`--to takes pages, htmlrun or shelf, not "${to}".`);
    refuseOptions(values, destination.refuses, `--to ${to}`);
    if (values.private) refuseOptions(values, ['public'], '--private');
    if (values.new) refuseOptions(values, ['id'], '--new');
    if (values['dry-run']) refuseOptions(values, ['wait', 'qr'], '--dry-run');
    if (given !== undefined) refuseOptions(values, ['shelf'], 'a file');
    if (values.shelf === undefined && values.id === undefined) required(given, 'a file, a folder or "-"');

    const source = await readSource(given, values);
    return destination.send(new Session(values), source, values);
  },
};

async function toPages(session: Session, source: Source, values: Values): Promise<number | void> {
  const { id, slug, shelf } = values;
  const page = {
    ...source.page,
    id,
    slug,
    shelf,
    private: values.public ? false : values.private,
    rotateKey: values['rotate-key'],
    removeAssets: values['remove-asset'],
    dryRun: values['dry-run'],
  };
  const result = await session.call(
    'publish_file',
    { page, new: values.new, currentFolder: process.cwd() },
    source.workspace,
  );
  if (values['dry-run']) return showDryRun(session, result);

  session.show(result, printLink);
  if (values.qr) await showQr(session, result.value.url);
  if (!values.wait) return;
  const { value, text } = await session.call('artifact_status', { id: result.value.url, wait: true });
  tell(exitStatusOf(value) === 0 ? 'The link is live.' : text);
  return exitStatusOf(value);
}

async function toHtmlRun(
  session: Session,
  { page, workspace }: Source,
  values: Values,
): Promise<number | void> {
  if (page.content !== undefined) throw usageError('html.run knows a page by its path, so it needs a file.');
  const args = {
    action: 'publish',
    file: page.path,
    shelf: values.shelf,
    note: values.note,
    forceNew: values.new,
  };
  if (values['dry-run']) return showDryRun(session, await session.call('htmlrun_dry_run', args, workspace));
  const result = await session.call('htmlrun', args, workspace);
  session.show(result, printLink);
  if (values.qr) await showQr(session, result.value.url!);
}

async function toShelf(
  session: Session,
  { page, workspace }: Source,
  values: Values,
): Promise<number | void> {
  if (page.path === undefined) required(values.name, '--name for standard input');
  const args = {
    command: 'write',
    path: values.name,
    file: page.path,
    content: page.content,
    format: page.kind,
  };
  if (values['dry-run']) return showDryRun(session, await session.call('shelf_dry_run', args, workspace));
  session.show(await session.call('artifact', args, workspace), ({ value, text }) =>
    printLink({ value: { url: pathToFileURL(value.path!).href }, text }),
  );
}

function showDryRun(session: Session, result: Result<DryRun>): number {
  session.show(result, ({ value: { sizes = [] }, text }) => {
    printTable(
      ['BYTES', 'FILE'],
      sizes.map(({ name, bytes }) => [bytes, name]),
    );
    tell(text);
  });
  return result.value.secretFound ? EXIT.secret : EXIT.done;
}
