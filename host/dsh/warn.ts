import { codeOf, messageOf } from '../errors.ts';

/** On standard error, since DSH's stock profiles show its logger's output nowhere. */
export function warn(what: string, thrown: unknown): void {
  // Unloading cancels whatever the plugin had under way, which is no fault.
  if (codeOf(thrown) !== 'cancelled') console.error(`dsh-pages: ${what}: ${messageOf(thrown)}`);
}

/** One registration that fails should cost no more than itself. */
export function attempt<T>(what: string, register: () => T): T | undefined {
  try {
    return register();
  } catch (thrown) {
    warn(`could not ${what}`, thrown);
    return undefined;
  }
}
