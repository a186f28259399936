import { type Command, FLAG, parseOptions, required, usageError } from '../command.ts';
import { print, printQr, tell } from '../output.ts';
import { Session } from '../session.ts';
import { readStandardInput } from '../sources.ts';

const ACTIONS = ['check', 'bind', 'login', 'whoami', 'logout'];

export const command: Command = {
  help: `Usage: dsh-pages htmlrun check          Confirm the sign-in, or get a link that starts one
       dsh-pages htmlrun bind CODE      Sign in with a pairing code
       dsh-pages htmlrun login < FILE   Sign in with the token on standard input
       dsh-pages htmlrun whoami
       dsh-pages htmlrun logout

Then publish with: dsh-pages publish FILE --to htmlrun

Options:
  --new              With check, start a pending activation again`,

  async run(args) {
    const { values, positionals } = parseOptions(args, { new: FLAG }, 2);
    const [action = 'whoami', word] = positionals;
    if (!ACTIONS.includes(action)) throw usageError(`"htmlrun" takes one of: ${ACTIONS.join(', ')}.`);
    if (action !== 'bind' && word !== undefined) throw usageError(`"htmlrun ${action}" takes no argument.`);
    const code = action === 'bind' ? required(word, 'a pairing code') : undefined;
    const token = action === 'login' ? (await readStandardInput()).trim() : undefined;

    const session = new Session(values);
    const result = await session.call('htmlrun', { action, code, token, forceNew: values.new });
    session.show(result, ({ value: { activateUrl, qr }, text }) => {
      if (activateUrl === undefined) return print(text);
      if (qr) printQr(qr);
      tell('Open this link and confirm, then run "dsh-pages htmlrun check" again:');
      print(activateUrl);
    });
  },
};
