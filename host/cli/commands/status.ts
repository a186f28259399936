import { type Command, FLAG, parseOptions, required } from '../command.ts';
import { exitStatusOf, showQr } from '../links.ts';
import { Session } from '../session.ts';
import { artifactId } from '../sources.ts';

export const command: Command = {
  help: `Usage: dsh-pages status [PAGE] [OPTIONS]

PAGE is an id, a link, or the path that was published. The exit status is 8 unless the set-up is
sound, the newest change is deployed, and PAGE answers.

Options:
  --wait             Wait up to five minutes for the deployment
  --qr               Also show PAGE's link as a QR code`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { wait: FLAG, qr: FLAG }, 1);
    const [page] = positionals;
    if (values.qr) required(page, 'a page for --qr');
    const session = new Session(values);
    const id = page === undefined ? undefined : await artifactId(session, page);
    const result = await session.call('artifact_status', { id, wait: values.wait });
    session.show(result);
    if (values.qr && result.value.artifact) await showQr(session, result.value.artifact.url);
    return exitStatusOf(result.value);
  },
};
