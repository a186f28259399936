import { resolve } from 'node:path';
import { ToolError } from '../../errors.ts';
import { type Command, parseOptions, required, TEXT, wholeNumber } from '../command.ts';
import { print, printError, tell } from '../output.ts';
import { PreviewServer } from '../preview/server.ts';
import { untilChanged } from '../preview/watch.ts';
import { Session } from '../session.ts';
import { PAGE_HELP, PAGE_OPTIONS, readSource } from '../sources.ts';

export const command: Command = {
  help: `Usage: dsh-pages preview FILE|FOLDER|- [OPTIONS]

It serves the files that "publish" would send, to this machine only, until Ctrl-C. An open page
reloads when they change. It needs no token.

Options:
  --port N           The port (default: a free one)
${PAGE_HELP}`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { ...PAGE_OPTIONS, port: TEXT }, 1);
    const port = wholeNumber(values.port, '--port') ?? 0;
    const { page, workspace } = await readSource(required(positionals[0], 'a file, a folder or "-"'), values);
    const session = new Session(values);
    const build = () => session.call('preview', { ...page, currentFolder: process.cwd() }, workspace);

    let builtAt = Date.now();
    let built = await build();
    const server = new PreviewServer(built.value.files);
    const url = await server.listen(port);
    tell(`${built.text}\nServing it until Ctrl-C.`);
    session.show({ value: { url, warnings: built.value.warnings }, text: url }, () => print(url));

    const watched = () => built.value.watch.map((path) => resolve(workspace, path));
    let failed = false;
    while (await untilChanged(watched(), builtAt, session.signal)) {
      builtAt = Date.now();
      try {
        built = await build();
        if (server.replace(built.value.files) || failed) tell(`Reloaded. ${built.text}`);
        failed = false;
      } catch (thrown) {
        // The last good page stays up.
        if (!session.signal.aborted) printError(ToolError.from(thrown));
        failed = true;
      }
    }
    server.close();
  },
};
