/** Inputs made of other people's Markdown: the manuals and changelogs of the locked test packages. */
import { hash, randomBytes } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Lexer } from 'marked';
import { ROOT } from '../support/paths.mjs';

export const SIZES = { '10 KB': 10_000, '1 MB': 1_000_000, '10 MB': 10_000_000 };
const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const HIGHLIGHTED = /^(js|javascript|ts|typescript|json|jsonc|sh|bash|ya?ml|html|css|python|diff)$/;

const KINDS = {
  prose: ({ type, raw }) =>
    ['heading', 'paragraph', 'list', 'blockquote'].includes(type) && !raw.includes('```'),
  tables: ({ type }) => type === 'table',
  code: ({ type, lang }) => type === 'code' && HIGHLIGHTED.test(lang),
  /** Whole documents, with their raw HTML and link definitions. */
  mixed: ({ type, lang }) => type !== 'space' && lang !== 'mermaid',
};

let corpus;

/** Every document's blocks. The order of the documents is arbitrary, but always the same. */
function blocks() {
  const pattern = join(ROOT, 'host-test', '{.,dsh}', 'node_modules', '{*,@*/*}', '{.,docs}', '*.md');
  const texts = () =>
    new Map(
      globSync(pattern)
        .map((path) => readFileSync(path, 'utf8'))
        .map((text) => [hash('sha1', text), text]),
    );
  corpus ??= [...texts()]
    .toSorted(([a], [b]) => a.localeCompare(b))
    .flatMap(([, text]) => new Lexer().blockTokens(text.replaceAll('\r', '')));
  return corpus;
}

/** Just under `bytes` of one kind of block. The corpus starts again where it runs out. */
export function documentOf(kind, bytes) {
  const texts = blocks()
    .filter(KINDS[kind])
    .map(({ raw }) => `${raw.trimEnd()}\n\n`);
  const chosen = [`# A page of ${kind}\n\n`];
  for (let index = 0, room = bytes - chosen[0].length; room > bytes / 100; index += 1) {
    const text = texts[index % texts.length];
    const length = Buffer.byteLength(text);
    if (length > room) continue;
    chosen.push(text);
    room -= length;
  }
  return chosen.join('');
}

/** Made up, as an export of data: the most elements for each byte, in one block that cannot be cut. */
export function dataTable(bytes) {
  let table = '| Id | Name | Count | Price | State |\n|---|---|--:|--:|---|\n';
  for (let id = 1; table.length < bytes; id += 1)
    table += `| ${id} | item ${id % 977} | ${id % 31} | ${id % 500}.50 | **ok** |\n`;
  return table;
}

/** `{ name: bytes }`. Random bytes stand for compressed images. */
export function images(count, bytes) {
  const image = (_, index) => [`image-${index}.png`, Buffer.concat([PNG_SIGNATURE, randomBytes(bytes)])];
  return Object.fromEntries(Array.from({ length: count }, image));
}

/** A 10 KB `page.md` beside the images that it shows. */
export function illustratedPage(pictures = {}) {
  const tags = Object.keys(pictures).map((name) => `![A chart](${name})\n\n`);
  return { 'page.md': documentOf('prose', SIZES['10 KB']) + tags.join(''), ...pictures };
}
