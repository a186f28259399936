/**
 * Some clients show the model only a result's text, and others only its structured content. So each
 * holds everything: the structured content is the tool's value with its text, or else the error.
 */
import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import type { Outcome } from '../engine/engine.ts';
import type { Tools } from '../world.ts';

/** A field of this length, such as a page or a patch, is not repeated in the structured text. */
const LONG_FIELD = 500;

const STRING = { type: 'string' };
const ERROR = {
  type: 'object',
  properties: { code: STRING, message: STRING, hint: STRING },
  required: ['code', 'message', 'hint'],
  additionalProperties: false,
};

export function success({ value, text }: Outcome): CallToolResult {
  let brief = text;
  for (const [name, long] of longFields(value)) brief = brief.replace(long, () => `[see the field ${name}]`);
  return { content: [{ type: 'text', text }], structuredContent: { text: brief, ...(value as object) } };
}

export function failure(error: Tools.Error): CallToolResult {
  const text = `${error.message} [${error.code}]\n${error.hint}`;
  return { content: [{ type: 'text', text }], structuredContent: { error }, isError: true };
}

/** Clients check a failure's structured content against the output schema too. */
export function resultSchema(valueSchema: string): Tool['outputSchema'] {
  const { properties, required = [], ...rest } = JSON.parse(valueSchema);
  return {
    ...rest,
    properties: { text: STRING, ...properties, error: ERROR },
    oneOf: [{ required: ['text', ...required] }, { required: ['error'] }],
  };
}

/** A list's items are left alone, so that warnings and notes stay in the text. */
function longFields(value: unknown, path: string[] = []): [name: string, text: string][] {
  // A text may leave out the field's last line break.
  if (typeof value === 'string') {
    const text = value.replace(/\n$/, '');
    return text.length < LONG_FIELD ? [] : [[path.join('.'), text]];
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([name, field]) => longFields(field, [...path, name]));
}
