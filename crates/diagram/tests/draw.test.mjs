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
  const [broken, unknown, large] = await draw(t, [
    'graph TD\n  A-->',
    'sankey-beta\na,b,1',
    'x'.repeat(50_001),
  ]);
  assert.match(broken.error, /parse error/);
  assert.equal(unknown.error, 'Unsupported diagram type: sankey');
  assert.equal(large.error, 'it has more than 50000 characters');
});

test('flowchart labels need no quotes around their brackets', async (t) => {
  const [{ svg }] = await draw(t, [
    `flowchart LR
      subgraph Data (EU)
        A[retry(3)] -->|GET /a/{id}| B{rows[0] ok?}
      end
      B --> C[(Store (main))] --> D["kept (as is)"] --> E(say "hi" twice)`,
  ]);
  for (const label of [
    'Data (EU)',
    'retry(3)',
    'GET /a/{id}',
    'rows[0] ok?',
    'Store (main)',
    'kept (as is)',
    'say "hi" twice',
  ]) {
    assert.ok(svg.includes(`>${label}<`), label);
  }
});

test('text on a dark fill is light, unless its author chose a colour', async (t) => {
  const styles = ['fill:#2d2d2d', 'fill:#036,stroke:#000;', 'fill:#f96', 'fill:#222,color:#ff0'];
  const drawn = await draw(
    t,
    styles.map((style) => `graph TD\n  A\n  style A ${style}`),
  );
  const isLight = drawn.map(({ svg }) => /style="[^"]*\bcolor: ?#fff\b/.test(svg));
  assert.deepEqual(isLight, [true, true, false, false]);
});

test('long labels get room', async (t) => {
  const bars = (label) =>
    `xychart-beta\n  x-axis [${[...'abcdefghijkl'].map((c) => label + c)}]\n  bar [1, 2]`;
  const [crowded, roomy, gantt, pie, note] = await draw(t, [
    bars('September'),
    bars('Q'),
    'gantt\n  dateFormat YYYY-MM-DD\n  section 第一阶段：基础设施改造\n  Tide :2026-01-01, 3d',
    'pie title Failed requests by cause, as a share of the total\n  "Tide" : 2',
    `sequenceDiagram\n  A->>B: Tide\n  Note over A,B: ${'潮'.repeat(30)}`,
  ]);
  assert.match(crowded.svg, /rotate\(-45\)/);
  assert.doesNotMatch(roomy.svg, /rotate\(-45\)/);
  assert.ok(Number(gantt.svg.match(/class="grid" transform="translate\((\d+)/)[1]) > 11 * 13);
  assert.match(pie.svg, /pieTitleText\{[^}]*font-size:16px/);
  const lines = note.svg.match(/潮[^<]*/g);
  assert.ok(lines.length > 1);
  assert.equal(lines.join(''), '潮'.repeat(30));
});
