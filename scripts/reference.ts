/** Writes docs/tools.md from the built component's catalog. With `--print`, prints it instead. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tools } from '../host/world.ts';
import { CATALOG, ROOT } from './paths.ts';
import type { Schema } from './tool-types.ts';

const OPENING = `# Tool reference

<!-- Generated from the component. To change it, change the tool, build, and run: node scripts/reference.ts -->

DSH, [MCP](mcp.md) and [\`dsh-pages call\`](cli.md) offer the same tools. A name that ends in \`?\` is optional.
A failure has a \`code\`, a \`message\` and a \`hint\`.`;

function fields({ properties = {}, required = [] }: Schema): [name: string, schema: Schema][] {
  return Object.entries(properties).map(([name, schema]) => [
    required.includes(name) ? name : `${name}?`,
    schema,
  ]);
}

function typeOf(schema: Schema): string {
  const choices = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  if (choices) return choices.map((choice) => `\`${String(choice)}\``).join(', ');
  if (schema.oneOf) return schema.oneOf.map(typeOf).join(', ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  return schema.properties ? `{ ${names(schema)} }` : (schema.type ?? 'any');
}

function names(schema: Schema): string {
  return fields(schema)
    .map(([name]) => `\`${name}\``)
    .join(', ');
}

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(headings), `|${'---|'.repeat(headings.length)}`, ...rows.map(line)].join('\n');
}

function section({ name, description, changes, inputSchema, outputSchema }: Tools.Tool): string {
  const rows = fields(JSON.parse(inputSchema) as Schema).map(([argument, schema]) => [
    `\`${argument}\``,
    typeOf(schema),
    schema.description ?? '',
  ]);
  return [
    `### \`${name}\``,
    changes ? description : `${description} It changes nothing.`,
    rows.length > 0 ? table(['Argument', 'Type', 'Meaning'], rows) : 'It takes no arguments.',
    `Result: ${names(JSON.parse(outputSchema) as Schema)}.`,
  ].join('\n\n');
}

const { tools } = JSON.parse(readFileSync(CATALOG, 'utf8')) as Tools.Catalog;
const byRow = Map.groupBy(
  tools.filter(({ forAgents }) => forAgents),
  ({ row }) => row,
);
const operations = tools.filter(({ forAgents }) => !forAgents);
const reference = `${[
  OPENING,
  ...[...byRow].flatMap(([row, ofRow]) => [`## Row \`${row}\``, ...ofRow.map(section)]),
  '## Operations for people',
  'The commands and the Web panels use these. No agent is offered them, or may call them.',
  table(
    ['Operation', 'Does', 'Arguments'],
    operations.map(({ name, description, inputSchema }) => [
      `\`${name}\``,
      description,
      names(JSON.parse(inputSchema) as Schema),
    ]),
  ),
].join('\n\n')}\n`;

if (process.argv.includes('--print')) process.stdout.write(reference);
else writeFileSync(join(ROOT, 'docs', 'tools.md'), reference);
