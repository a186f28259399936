import { request } from '../guest/bridge.ts';
import type { Approval } from '../world.ts';
import type { Keyring } from './credentials.ts';

export function approval(keyring: Keyring): typeof Approval {
  return {
    ask(question, personOnly) {
      try {
        return request('ask', [keyring.blank(question), personOnly]);
      } catch {
        return 'unavailable';
      }
    },
  };
}
