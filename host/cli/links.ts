/** What the commands that end in a link have in common. */
import { EXIT } from './exit.ts';
import { print, printQr, tell } from './output.ts';
import type { Output, Result, Session } from './session.ts';

/** The link alone goes to standard output. */
export function printLink({ value: { url }, text }: Result<{ url?: string }>): void {
  tell(text.replace(`\n${url}`, ''));
  if (url !== undefined) print(url);
}

export async function showQr(session: Session, url: string): Promise<void> {
  printQr((await session.call('qr', { url })).text);
}

export function exitStatusOf({ ready, deployed, artifact }: Output<'artifact_status'>): number {
  return ready && deployed !== false && artifact?.live !== false ? EXIT.done : EXIT.notReady;
}
