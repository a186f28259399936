/** The two changes that the build makes to WebAssembly binaries. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const HEADER_BYTES = 8;
const CORE_MODULE_SECTION = 1;
const MEMORY_SECTION = 5;
const PAGE_BYTES = 1 << 16;
const HAS_MAXIMUM = 1;
/** What rustc targets. A stripped module no longer says. */
const FEATURES = [
  'bulk-memory',
  'multivalue',
  'nontrapping-float-to-int',
  'reference-types',
  'sign-ext',
  'simd',
];

/** Copies a component to `output`, with its first and main module put through wasm-opt. */
export function shrink(component: string, output: string): void {
  const wasmOpt = fileURLToPath(import.meta.resolve('binaryen/bin/wasm-opt'));
  // V8 optimises whole functions, and huge ones take it long and much memory.
  const passes = ['-Oz', '--one-caller-inline-max-function-size=100', '--debuginfo'];
  const flags = [...passes, ...FEATURES.map((feature) => `--enable-${feature}`)];
  const shrunk = withSection(readFileSync(component), CORE_MODULE_SECTION, (module) => {
    writeFileSync(output, module);
    execFileSync(process.execPath, [wasmOpt, ...flags, output, '--output', output], {
      stdio: ['ignore', 2, 2],
    });
    return readFileSync(output);
  });
  writeFileSync(output, shrunk);
}

/** Gives a core module's memory a maximum. JavaScript has no other way to limit a memory that a module defines. */
export function withMemoryCap(module: Uint8Array, maxBytes: number): Uint8Array {
  return withSection(module, MEMORY_SECTION, (memories) => {
    const count = readLeb128(memories, 0);
    if (count.value !== 1 || memories[count.next]! > HAS_MAXIMUM)
      throw new Error('Expected one unshared 32-bit memory.');
    const minimum = readLeb128(memories, count.next + 1).value;
    return Uint8Array.of(1, HAS_MAXIMUM, ...leb128(minimum), ...leb128(maxBytes / PAGE_BYTES));
  });
}

/** Changes the first section of a kind, if the module or component has one. */
function withSection(binary: Uint8Array, id: number, change: (body: Uint8Array) => Uint8Array): Uint8Array {
  for (let start = HEADER_BYTES; start < binary.length;) {
    const size = readLeb128(binary, start + 1);
    const end = size.next + size.value;
    if (binary[start] === id) {
      const body = change(binary.subarray(size.next, end));
      const header = Uint8Array.of(id, ...leb128(body.length));
      return Buffer.concat([binary.subarray(0, start), header, body, binary.subarray(end)]);
    }
    start = end;
  }
  return binary;
}

function readLeb128(bytes: Uint8Array, start: number): { value: number; next: number } {
  let value = 0;
  for (let at = start; ; at += 1) {
    value += (bytes[at]! & 0x7f) * 128 ** (at - start);
    if (!(bytes[at]! & 0x80)) return { value, next: at + 1 };
  }
}

function leb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...leb128(value >>> 7)];
}
