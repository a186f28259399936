import { constants, lstat, open, readdir, realpath } from 'node:fs/promises';
import type { Stats } from 'node:fs';
import type { Files } from '../engine/door.ts';
import { isMissing } from '../errors.ts';
import type { Workspace } from '../world.ts';

/** In case the file became a link or a FIFO after it was inspected. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

export const localFiles: Files = {
  realPath: (path) => realpath(path),
  listNames: (path) => readdir(path),

  async inspect(path) {
    try {
      const stats = await lstat(path);
      return { kind: kindOf(stats), size: stats.size };
    } catch (thrown) {
      if (isMissing(thrown)) return undefined;
      throw thrown;
    }
  },

  async read(path, maxBytes, signal) {
    const file = await open(path, READ_FLAGS);
    try {
      const stats = await file.stat();
      if (!stats.isFile() || stats.size > maxBytes)
        throw new Error('the file changed while it was being read');
      const bytes = await file.readFile({ signal });
      // The caller takes the buffer, which a small file may share with others.
      return bytes.length > Buffer.poolSize && bytes.length === bytes.buffer.byteLength
        ? bytes
        : new Uint8Array(bytes);
    } finally {
      await file.close();
    }
  },
};

function kindOf(stats: Stats): Workspace.Kind {
  if (stats.isSymbolicLink()) return 'link';
  if (stats.isDirectory()) return 'folder';
  return stats.isFile() ? 'file' : 'other';
}
