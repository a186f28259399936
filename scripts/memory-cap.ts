const HEADER_BYTES = 8;
const MEMORY_SECTION = 5;
const PAGE_BYTES = 1 << 16;
const HAS_MAXIMUM = 1;

/** Gives a core module's memory a maximum. JavaScript has no other way to limit a memory that a module defines. */
export function withMemoryCap(module: Uint8Array, maxBytes: number): Uint8Array {
  for (let start = HEADER_BYTES; start < module.length;) {
    const size = readLeb128(module, start + 1);
    const end = size.next + size.value;
    if (module[start] === MEMORY_SECTION) {
      const count = readLeb128(module, size.next);
      if (count.value !== 1 || module[count.next]! > HAS_MAXIMUM)
        throw new Error('Expected one unshared 32-bit memory.');
      const minimum = readLeb128(module, count.next + 1).value;
      const body = [1, HAS_MAXIMUM, ...leb128(minimum), ...leb128(maxBytes / PAGE_BYTES)];
      const section = Uint8Array.of(MEMORY_SECTION, body.length, ...body);
      return Buffer.concat([module.subarray(0, start), section, module.subarray(end)]);
    }
    start = end;
  }
  return module;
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
