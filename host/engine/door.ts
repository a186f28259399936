import type { Approval, Tools } from '../world.ts';
import type { FileFacts, Held } from './protocol.ts';

/** A file system, with no rules of its own. Paths are absolute. */
export interface Files {
  realPath(path: string, signal: AbortSignal): Promise<string>;
  /** Does not follow a link. */
  inspect(path: string, signal: AbortSignal): Promise<FileFacts | undefined>;
  /** Fails past `maxBytes`. The caller takes the whole underlying buffer. */
  read(path: string, maxBytes: number, signal: AbortSignal): Promise<Uint8Array>;
  listNames(path: string, signal: AbortSignal): Promise<string[]>;
}

export type NamedSecrets = (name: string) => Promise<Held | undefined>;
export type Approver = (
  question: string,
  personOnly: boolean,
  signal: AbortSignal,
) => Promise<Approval.Answer>;

/** What a front door (DSH, the CLI) brings to a call. The engine supplies the rest. */
export interface Door {
  caller: Tools.Caller;
  /** `$DSH_HOME`. */
  home: string;
  files: Files;
  secrets: NamedSecrets;
  ask: Approver;
  progress?: ((message: string) => void) | undefined;
  signal?: AbortSignal | undefined;
}

/** Adds consent given in advance, such as `--yes`, which answers all but what only a person may. */
export function consentingInAdvance(person: Approver): Approver {
  return async (question, personOnly, signal) =>
    personOnly ? person(question, personOnly, signal) : 'allowed';
}
