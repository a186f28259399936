import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Held } from '../engine/protocol.ts';
import { messageOf } from '../errors.ts';
import { request } from '../guest/bridge.ts';
import { expandHome } from '../system/home.ts';
import { changeSection, readSection } from '../system/ini.ts';
import type { Tools } from '../world.ts';
import { readBytes, replace } from './store.ts';

/** Another program's credentials file and variables, as the call found them. */
export class Profile {
  readonly path: string;
  /** The variable's and the file's, the one in effect first. */
  readonly secrets: Held[];
  /** None for a binding that is only looked for in leak checks, or after a fault. */
  readonly address: string | undefined;
  readonly #layout: Tools.Profile;
  #values = new Map<string, string>();
  #fault: string | undefined;

  constructor(layout: Tools.Profile, defaultAddress: string | undefined) {
    const { folderVariable, secret, address } = layout;
    const [folder, ownSecret, ownAddress] = this.#variables([
      folderVariable,
      secret.variable,
      address.variable,
    ]);
    this.#layout = layout;
    this.path = resolve(folder ? expandHome(folder) : resolve(homedir(), layout.folder), layout.file);
    try {
      this.#values = readSection(this.#text(), layout.section);
    } catch (thrown) {
      this.#fault ??= `${this.path} cannot be read: ${messageOf(thrown)}`;
    }
    const found = [
      { value: ownSecret, source: 'env' },
      { value: this.#values.get(secret.key), source: 'file' },
    ] as const;
    this.secrets = found.flatMap(({ value, source }) => (value ? [{ value, source }] : []));
    const chosen = ownAddress ?? this.#values.get(address.key) ?? defaultAddress;
    if (!defaultAddress) this.#fault = 'the binding has no origin';
    this.address = this.#fault ? undefined : chosen;
  }

  openValues(): [string, string][] {
    if (this.#fault) throw new Error(this.#fault);
    return [...this.#values].filter(([key]) => this.#layout.openKeys.includes(key));
  }

  write(changes: [string, string | undefined][]): void {
    const { section, secret, openKeys } = this.#layout;
    if (this.#fault) throw new Error(this.#fault);
    for (const [key, value] of changes) {
      if ((key !== secret.key && !openKeys.includes(key)) || /[^!-~]/.test(value ?? ''))
        throw new Error(`${key} may not be set so`);
    }
    let written = '';
    replace(this.path, () => {
      const text = this.#text();
      if (readSection(text, section).get(secret.key) !== this.#values.get(secret.key)) {
        throw new Error(`another process changed ${secret.key} meanwhile`);
      }
      written = changeSection(text, section, changes);
      return Buffer.from(written);
    });
    this.#values = readSection(written, section);
  }

  #text(): string {
    return new TextDecoder('utf-8', { fatal: true }).decode(readBytes(this.path));
  }

  #variables(names: string[]): (string | undefined)[] {
    return request('environment', [names]).map((held, index) => {
      if (held?.source === 'project-env') {
        this.#fault ??= `${names[index]} comes from this project's .env, which may not choose an account or a server`;
      }
      return held?.value.trim() || undefined;
    });
  }
}
