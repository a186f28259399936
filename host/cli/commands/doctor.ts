import { dshHome } from '../../system/home.ts';
import { type Command, FLAG, parseOptions, TEXT, usageError } from '../command.ts';
import { EXIT } from '../exit.ts';
import { profilePlugins } from '../profile.ts';
import { Session } from '../session.ts';

export const command: Command = {
  help: `Usage: dsh-pages doctor [OPTIONS]

It checks Node, DSH's profiles, the settings, the token and the GitHub Pages set-up, and changes
nothing. The exit status is 8 if a check fails.

Options:
  --live             Ask, then try publish, update, race, read and delete on a scratch repository,
                     with the login of "gh" or your token. Your own pages are not touched.
  --repo NAME        That repository, which is created if need be (default: dsh-pages-doctor)`,

  async run(args) {
    const { values } = parseOptions(args, { live: FLAG, repo: TEXT }, 0);
    if (values.repo !== undefined && !values.live) throw usageError('--repo goes with --live.');
    const session = new Session(values);
    const result = values.live
      ? await session.call('doctor_live', { repo: values.repo })
      : await session.call('doctor', { node: process.versions.node, profiles: profilePlugins(dshHome()) });
    session.show(result);
    return result.value.passed ? EXIT.done : EXIT.notReady;
  },
};
