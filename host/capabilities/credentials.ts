import { hostname, release, type } from 'node:os';
import type { Held } from '../engine/protocol.ts';
import { messageOf } from '../errors.ts';
import { request } from '../guest/bridge.ts';
import { Refusal } from '../guest/instance.ts';
import type { Credentials, Tools } from '../world.ts';
import { Profile } from './profile.ts';

/** A shorter value would match ordinary text. */
const SHORTEST_SECRET_BYTES = 8;
const BLANK = '*';

export function credentials(keyring: Keyring): typeof Credentials {
  function withProfile<T>(name: string, use: (profile: Profile) => T): T {
    try {
      const profile = keyring.profiles.get(name);
      if (!profile) throw new Error(`${name} is not a profile of the grant`);
      return use(profile);
    } catch (thrown) {
      throw new Refusal(messageOf(thrown));
    }
  }

  return {
    find(name) {
      const binding = keyring.binding(name);
      return binding && keyring.held(binding)?.source;
    },
    heldIn(bytes) {
      const found = keyring.heldIn(bytes);
      // Frees the bindings' copy now. Screening shows a page many times over, faster than they are collected.
      (bytes.buffer as ArrayBuffer).transfer(0);
      return found;
    },
    hold: (name, value) => keyring.hold(name, value),
    readProfile: (name) =>
      withProfile(name, (profile) => ({
        values: profile.openValues(),
        path: profile.path,
        address: profile.address!,
        hostname: hostname(),
        system: `${type()}-${release()}`,
      })),
    writeProfile: (name, changes) => withProfile(name, (profile) => profile.write(changes)),
  };
}

/** The secrets of one call's grant. They stay on this side of the component's boundary. */
export class Keyring {
  readonly #bindings: Tools.Binding[];
  /** Each binding's values, the one in effect first. */
  readonly #resolved = new Map<Tools.Binding, Held[]>();
  readonly profiles = new Map<string, Profile>();

  /** Named secrets are cheap to look up. `gh` is run only if the call turns out to need it. */
  constructor(bindings: Tools.Binding[]) {
    this.#bindings = bindings;
    this.#resolve(bindings.filter(({ secret }) => secret.tag === 'named'));
    for (const binding of bindings) {
      if (binding.secret.tag !== 'profile') continue;
      const profile = new Profile(binding.secret.val, binding.origin);
      this.profiles.set(binding.name, profile);
      this.#resolved.set(binding, profile.secrets);
    }
  }

  binding(name: string): Tools.Binding | undefined {
    return this.#bindings.find((binding) => binding.name === name);
  }

  held(binding: Tools.Binding): Held | undefined {
    this.#resolve([binding]);
    return this.#resolved.get(binding)?.[0];
  }

  hold(name: string, value: string): void {
    const binding = this.binding(name);
    if (binding)
      this.#resolved.set(binding, [{ value, source: 'other' }, ...(this.#resolved.get(binding) ?? [])]);
  }

  originOf({ name, origin }: Tools.Binding): string | undefined {
    return this.profiles.has(name) ? this.profiles.get(name)?.address : origin;
  }

  heldIn(bytes: Uint8Array): boolean {
    this.#resolve(this.#bindings);
    return this.#values().some((value) => asBuffer(bytes).includes(value));
  }

  blank(text: string): string {
    return this.#values().reduce(
      (rest, value) => rest.replaceAll(value, BLANK.repeat(Buffer.byteLength(value))),
      text,
    );
  }

  /** Blanks strings only, so that the result is still JSON whatever a secret looks like. */
  blankJson(json: string): string {
    if (!this.#values().some((value) => json.includes(JSON.stringify(value).slice(1, -1)))) return json;
    return JSON.stringify(JSON.parse(json), (_, item: unknown) =>
      typeof item === 'string' ? this.blank(item) : item,
    );
  }

  blankInPlace(bytes: Uint8Array): void {
    const buffer = asBuffer(bytes);
    for (const value of this.#values()) {
      const length = Buffer.byteLength(value);
      for (let at = buffer.indexOf(value); at >= 0; at = buffer.indexOf(value, at + length)) {
        buffer.fill(BLANK, at, at + length);
      }
    }
  }

  #resolve(bindings: Tools.Binding[]): void {
    const wanted = bindings.filter((binding) => !this.#resolved.has(binding));
    if (wanted.length === 0) return;
    const found = request('resolve', [wanted.map(({ secret }) => secret)]);
    for (const [index, binding] of wanted.entries()) {
      const held = found[index];
      // A pasted token often brings a space or a line ending.
      const value = held?.value.trim();
      this.#resolved.set(binding, held && value ? [{ value, source: held.source }] : []);
    }
  }

  /** Longest first, in case one contains another. */
  #values(): string[] {
    return [...this.#resolved.values()]
      .flat()
      .flatMap((held) => (Buffer.byteLength(held.value) >= SHORTEST_SECRET_BYTES ? [held.value] : []))
      .toSorted((a, b) => b.length - a.length);
  }
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
