/** What the user downloads, and what the model reads on every turn. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, TARBALL } from '../support/paths.mjs';
import { atMost } from './measure.mjs';

const COMPONENTS = join(ROOT, 'dist', 'components');
const kilobytes = (path) => statSync(path).size / 1000;

export const TITLE = 'Size';

export default function* size() {
  yield atMost('Core component', kilobytes(join(COMPONENTS, 'pages', 'component.core.wasm')), 6000, 'KB');
  yield atMost(
    'Diagram component',
    kilobytes(join(COMPONENTS, 'diagram', 'component.core.wasm')),
    undefined,
    'KB',
  );
  yield atMost('Tarball', kilobytes(TARBALL), 8000, 'KB');

  const { tools, promptSections } = JSON.parse(readFileSync(join(COMPONENTS, 'catalog.json'), 'utf8'));
  const ofTools = tools
    .filter(({ forAgents }) => forAgents)
    .map((tool) => tool.name + tool.description + tool.inputSchema);
  const characters = [...ofTools, ...promptSections.map(({ text }) => text)].join('').length;
  yield atMost('Tool definitions and prompt sections', characters, 16_000, 'characters');
}
