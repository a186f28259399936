/** What the commands that end in a link have in common. */
import { EXIT } from './exit.ts';
import { print, printQr, tell } from './output.ts';
import type { Result, Session } from './session.ts';

export interface Status {
  ready: boolean;
  deployed?: boolean;
  artifact?: { url: string; live: boolean };
}

/** The link alone goes to standard output. */
export function printLink({ value, text }: Result<{ url: string }>): void {
  tell(text.replace(`\n${value.url}`, ''));
  print(value.url);
}

export async function showQr(session: Session, url: string): Promise<void> {
  printQr((await session.call('qr', { url })).text);
}

export function exitStatusOf({ ready, deployed, artifact }: Status): number {
  return ready && deployed !== false && artifact?.live !== false ? EXIT.done : EXIT.notReady;
}
