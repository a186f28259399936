import { request } from '../guest/bridge.ts';
import type { Runtime } from '../world.ts';
import type { Keyring } from './credentials.ts';

export function runtime(keyring: Keyring): typeof Runtime {
  return {
    now: () => BigInt(Date.now()),
    sleep: (ms) => request('sleep', [ms]),
    // Loaded on first use: most calls need no cryptography, and it slows the first by milliseconds.
    random: (length) => process.getBuiltinModule('node:crypto').randomBytes(length),
    progress: (message) => request('progress', [keyring.blank(message)]),
  };
}
