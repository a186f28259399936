import { existsSync, globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import satisfies from 'spdx-satisfies';
import type { Library } from './libraries.ts';

/** MPL-2.0 binds only its own files, which we use unchanged and whose source each entry points to. */
const ALLOWED = [
  '0BSD',
  'Apache-2.0',
  'Apache-2.0 WITH LLVM-exception',
  'BSD-2-Clause',
  'BSD-3-Clause',
  'ISC',
  'MIT',
  'MPL-2.0',
  'Unicode-3.0',
  'Zlib',
];
const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice|unlicense|third[-_]party)/i;
const RULE = '='.repeat(100);

const OPENING = `dsh-pages holds compiled or bundled code of the libraries below, all unchanged. Each entry gives
the licence, where to get the source, and the numbers of its licence texts, which follow the list.`;

/** Code that no manifest names: the names of emoji, what Rust links into a WASI program, and what the MCP SDK has copied in. */
const UNLISTED_MIT = [
  ['content-type', 'Douglas Christopher Wilson', 'https://www.npmjs.com/package/content-type'],
  ['gemoji', 'Titus Wormer; GitHub, Inc.', 'https://www.npmjs.com/package/gemoji'],
  ['The Rust standard library', 'The Rust Project Contributors', 'https://github.com/rust-lang/rust'],
  [
    'wasi-libc',
    'The wasi-libc contributors; in part Rich Felker and others (musl)',
    'https://github.com/WebAssembly/wasi-libc',
  ],
];

/** `standardTexts` is a folder of licences as `ID.txt`, for libraries that bring no text of their own. */
export function notices(libraries: Library[], standardTexts: string): string {
  const refused = libraries.filter(({ licence }) => !isAllowed(licence));
  if (refused.length > 0) {
    const named = refused.map(({ name, licence }) => `${name} (${licence || 'no licence'})`);
    throw new Error(`The package may not hold ${named.join(', ')}. scripts/licences.ts lists what it may.`);
  }

  const numbers = new Map<string, number>();
  const number = (path: string) => {
    const text = readFileSync(path, 'utf8').replaceAll('\r\n', '\n').trim();
    numbers.set(text, numbers.get(text) ?? numbers.size + 1);
    return `[${numbers.get(text)}]`;
  };
  const standardText = (licence: string) => {
    const alike = libraries.filter((other) => other.licence === licence).flatMap(noticeFiles);
    const path = [join(standardTexts, `${licence}.txt`), ...alike].find(existsSync);
    if (!path) throw new Error(`There is no text of the licence ${licence}.`);
    return path;
  };
  const entry = (title: string, licence: string, authors: string[], address: string, files: string[]) =>
    [
      `${title}: ${licence}`,
      ...(authors.length > 0 ? [`By ${authors.join(', ')}`] : []),
      address,
      [...new Set((files.length > 0 ? files : [standardText(licence)]).map(number))].join(' '),
    ].join('\n  ');

  const entries = [
    ...UNLISTED_MIT.map(([title, author, address]) => entry(title!, 'MIT', [author!], address!, [])),
    ...libraries.map((library) => {
      const { name, version, licence, authors, address } = library;
      return entry(`${name} ${version}`, licence, authors, address, noticeFiles(library));
    }),
  ];
  const texts = [...numbers].map(([text, at]) => `${RULE}\n[${at}]\n\n${text}`);
  return `${[OPENING, ...entries, ...texts].join('\n\n')}\n`;
}

function isAllowed(licence: string): boolean {
  try {
    // Older crates write a slash for OR.
    return satisfies(licence.replaceAll('/', ' OR '), ALLOWED);
  } catch {
    return false;
  }
}

/** With those of the code that the library itself took from others. */
function noticeFiles({ folder }: Library): string[] {
  return globSync('*', { cwd: folder })
    .filter((name) => NOTICE_FILE.test(name))
    .flatMap((name) => [name, ...globSync(`${name}/**`, { cwd: folder })])
    .toSorted()
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
}
