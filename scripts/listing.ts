import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DIST, ROOT } from './paths.ts';
import { ifStale } from './stale.ts';

const LISTING = join(DIST, 'listing');
const ICON = join(ROOT, 'host', 'dsh', 'listing', 'icon.svg');
const NAMES = join(ROOT, 'host', 'dsh', 'listing', 'names.json');

/** What DSH's Plugins page shows. It wants a folder for the package and for each row, with a file for each language. */
export function writeListing(): Promise<void> {
  return ifStale(LISTING, [ICON, NAMES], async () => {
    const names = JSON.parse(readFileSync(NAMES, 'utf8')) as Record<string, Record<string, object>>;
    for (const [entry, languages] of Object.entries(names)) {
      mkdirSync(join(LISTING, entry), { recursive: true });
      for (const [language, meta] of Object.entries(languages))
        writeFileSync(join(LISTING, entry, `${language}.json`), JSON.stringify({ meta }));
    }
    cpSync(ICON, join(LISTING, 'icon.svg'));
  });
}
