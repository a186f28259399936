/** No message of the component speaks to a person as if to a model, however hard it is to provoke. */
import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { ROOT } from '../support/paths.mjs';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const { tools } = JSON.parse(read('dist/components/catalog.json'));
const ARGUMENTS = tools.flatMap(({ inputSchema }) => Object.keys(JSON.parse(inputSchema).properties ?? {}));
const anyOf = (words) => `(${words.join('|')})`;
const FOR_MODELS_ONLY = new RegExp(
  `\\b${anyOf([
    '[Tt]he user(?! site)',
    anyOf(tools.map(({ name }) => name).filter((name) => name.includes('_'))),
    anyOf(ARGUMENTS.filter((name) => /[A-Z]/.test(name))),
    `[Pp]ass ${anyOf(ARGUMENTS)}`,
  ])}\\b|\`assets\``,
);

const TOKEN = /\/\/.*|r#"[^]*?"#|'(?:\\.|[^\\'])'|"(?:\\[^]|[^"\\])*"|const \w+|[\w:]*\(|[,;)]/g;

/** The sentences of a Rust file, but for those that it keeps for models. */
function* sentences(source) {
  // For each open bracket, whether this is the first argument of a choice of words.
  const open = [];
  let isPrompt = false;
  for (const [token] of source.split('#[cfg(test)]')[0].matchAll(TOKEN)) {
    if (token.startsWith('//')) continue;
    if (token.startsWith('"')) {
      const text = token.slice(1, -1).replaceAll(/\\\n\s*/g, '');
      if (!isPrompt && !open.includes(true) && / .*[ .]/.test(text)) yield text;
    } else if (token.startsWith('const ')) isPrompt = /DESCRIPTION|GUIDANCE/.test(token);
    else if (token === ';') isPrompt = false;
    else if (token === ',') open.fill(false, -1);
    else if (token === ')') open.pop();
    else if (token.endsWith('(')) open.push(token.startsWith('wording::for_'));
  }
}

const faultsIn = (source) => [...sentences(source)].filter((text) => FOR_MODELS_ONLY.test(text));

test('the check tells words that are chosen by reader from those that are not', () => {
  const source = `Error::new("a", wording::for_command(f("Pass id, please."), "Use artifact_list now."), "Ask the user.")`;
  assert.deepEqual(faultsIn(source), ['Use artifact_list now.', 'Ask the user.']);
});

test('tools, arguments and "the user" are named only through src/wording.rs', () => {
  const files = globSync(['src/**/*.rs', 'crates/page/src/**/*.rs'], { cwd: ROOT });
  assert.ok(files.length > 100);
  const faults = files
    .filter((file) => file !== join('src', 'wording.rs'))
    .flatMap((file) => faultsIn(read(file)).map((text) => `${file}: ${text}`));
  assert.deepEqual(faults, []);
});
