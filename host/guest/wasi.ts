/** Rust's standard library imports a little WASI. There is nothing behind it but a note of panics. */

const MOST_STDERR_BYTES = 2000;

// oxlint-disable-next-line typescript/no-extraneous-class -- the bindings want a class for each resource
class Unused {}

class Pollable {
  block(): void {}
}

class OutputStream {
  text = '';

  checkWrite(): bigint {
    return 1n << 20n;
  }

  write(bytes: Uint8Array): void {
    const room = Math.max(MOST_STDERR_BYTES - this.text.length, 0);
    this.text += new TextDecoder().decode(bytes.subarray(0, room));
  }

  blockingWriteAndFlush(bytes: Uint8Array): void {
    this.write(bytes);
  }

  blockingFlush(): void {}

  subscribe(): Pollable {
    return new Pollable();
  }
}

export class EmptyWasi {
  readonly #stderr: OutputStream[] = [];

  readonly #interfaces: Record<string, object> = {
    'wasi:cli/environment': { getEnvironment: () => [], getArguments: () => [] },
    'wasi:cli/stderr': { getStderr: () => this.#openStderr() },
    'wasi:cli/stdout': { getStdout: () => new OutputStream() },
    'wasi:cli/terminal-stderr': { getTerminalStderr: () => undefined },
    'wasi:cli/terminal-stdin': { getTerminalStdin: () => undefined },
    'wasi:cli/terminal-stdout': { getTerminalStdout: () => undefined },
    'wasi:clocks/monotonic-clock': { now: () => 0n },
    'wasi:clocks/wall-clock': { now: () => ({ seconds: 0n, nanoseconds: 0 }) },
    'wasi:filesystem/preopens': { getDirectories: () => [] },
    'wasi:io/poll': { Pollable },
    'wasi:io/streams': { OutputStream },
    'wasi:random/insecure-seed': { insecureSeed: () => [hashSeed(), hashSeed()] },
  };

  /** What the instance wrote to standard error, such as a panic's message. */
  get stderr(): string {
    return this.#stderr.map((stream) => stream.text).join('');
  }

  /** Whatever else of WASI a component links traps when it is called. */
  interface(name: string): object {
    return new Proxy(this.#interfaces[name] ?? {}, {
      get(provided, member: string) {
        if (member in provided) return Reflect.get(provided, member);
        if (/^[A-Z]/.test(member)) return Unused;
        return () => {
          throw new WebAssembly.RuntimeError(`it called ${name}#${member}, which is not provided`);
        };
      },
    });
  }

  #openStderr(): OutputStream {
    const stream = new OutputStream();
    this.#stderr.push(stream);
    return stream;
  }
}

function hashSeed(): bigint {
  return BigInt(Math.floor(Math.random() * Number.MAX_SAFE_INTEGER));
}
