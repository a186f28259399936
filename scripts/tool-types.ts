import { readFileSync, writeFileSync } from 'node:fs';
import type { Tools } from '../host/world.ts';
import { CATALOG } from './paths.ts';

/** The subset of JSON Schema that the component writes. */
export interface Schema {
  type?: string;
  description?: string;
  const?: unknown;
  enum?: unknown[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
}

/** Types each tool's arguments and result, so that a panel or command cannot drift from the component. */
export function writeToolTypes(file: string): void {
  const { tools } = JSON.parse(readFileSync(CATALOG, 'utf8')) as Tools.Catalog;
  const members = tools.map(
    ({ name, inputSchema, outputSchema }) =>
      `  ${name}: { input: ${typeOf(JSON.parse(inputSchema))}; output: ${typeOf(JSON.parse(outputSchema))} };\n`,
  );
  writeFileSync(file, `export interface Tools {\n${members.join('')}}\n`);
}

function typeOf(schema: Schema): string {
  const { type, oneOf, items = {}, properties, required = [] } = schema;
  if ('const' in schema) return JSON.stringify(schema.const);
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
  if (oneOf) return oneOf.map(typeOf).join(' | ');
  if (type === 'array') return `(${typeOf(items)})[]`;
  if (type === 'integer') return 'number';
  if (type !== 'object') return type ?? 'unknown';
  if (!properties) return 'Record<string, unknown>';
  const fields = Object.entries(properties).map(
    ([name, field]) => `${JSON.stringify(name)}${required.includes(name) ? '' : '?'}: ${typeOf(field)}`,
  );
  return `{ ${fields.join('; ')} }`;
}
