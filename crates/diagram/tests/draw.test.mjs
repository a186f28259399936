import assert from 'node:assert/strict';
import { test } from 'node:test';
import { probe, probeEngine } from '../../../host-test/support/probe.mjs';

const draw = (t, sources) =>
  probe(
    probeEngine(t),
    sources.map((source) => ({ op: 'draw', source, id: 'Diagram7' })),
  );

const EVERY_TYPE = [
  'flowchart LR\n  A[Tide] --> B{潮汐}',
  'sequenceDiagram\n  A->>B: Tide',
  'stateDiagram-v2\n  [*] --> Tide',
  'classDiagram\n  Wave <|-- Tide',
  'erDiagram\n  Port ||--o{ Tide : has',
  'gantt\n  dateFormat YYYY-MM-DD\n  Tide :2026-01-01, 3d',
  'pie\n  "Tide" : 2\n  "Wave" : 1',
  'xychart-beta\n  x-axis [Tide, Wave]\n  bar [2, 1]',
  'mindmap\n  Sea\n    Tide',
  'timeline\n  2026 : Tide',
  'journey\n  section Sea\n    Tide: 5: Boat',
  'quadrantChart\n  Tide: [0.3, 0.6]',
  'gitGraph\n  commit id: "Tide"',
];

test('every type is drawn, the same each time, with ids of its own', async (t) => {
  const svgs = await draw(t, EVERY_TYPE);
  for (const { svg } of svgs) {
    assert.match(svg, /^<svg .*viewBox=.*Tide.*<\/svg>\n?$/s);
    assert.doesNotMatch(svg, / id="(?!Diagram7)/);
  }
  assert.deepEqual(await draw(t, EVERY_TYPE), svgs);
});

test('no source puts a script or an outside address into the drawing', async (t) => {
  const far = 'http://127.0.0.1:9/far';
  const drawn = await draw(t, [
    'graph TD\n  A["<script>far()</script>a"]',
    `graph TD\n  A["<a href='${far}'>a</a><table background='${far}'><tr><td>b</td></tr></table>"]`,
    `graph TD\n  A\n  click A "${far}"`,
    '%%{init: {"securityLevel": "loose"}}%%\ngraph TD\n  A\n  click A call far()',
    `%%{init: {"themeCSS": "@import '${far}';"}}%%\ngraph TD\n  A`,
  ]);
  for (const { svg } of drawn) assert.doesNotMatch(svg, /far/);

  const refused = await draw(t, [
    `graph TD\n  A["<img src='${far}'>"]`,
    `graph TD\n  A["<div style='background:url(${far})'>a</div>"]`,
  ]);
  for (const { error } of refused) assert.match(error, /^rendered SVG contains/);
});

test('what cannot be drawn says why', async (t) => {
  const [broken, unknown, large] = await draw(t, ['graph TD\n  A-->', 'sankey-beta\na,b,1', 'x'.repeat(50_001)]);
  assert.match(broken.error, /parse error/);
  assert.equal(unknown.error, 'Unsupported diagram type: sankey');
  assert.equal(large.error, 'it has more than 50000 characters');
});
