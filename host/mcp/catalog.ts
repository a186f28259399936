/** The component's catalog in MCP's terms. */
import {
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  type Server,
  type Tool,
} from '@modelcontextprotocol/server';
import type { Tools } from '../world.ts';
import { resultSchema } from './result.ts';

const MARKDOWN = 'text/markdown';

/** A hint covers a whole tool, so the reads of a tool that also changes are offered apart. */
export function withReader(tool: Tools.Tool): Tools.Tool[] {
  const { reader, description } = tool;
  if (!reader) return [tool];
  return [
    { ...tool, description: `${description} To only read, use ${reader.name}.` },
    { ...tool, ...reader, changes: false },
  ];
}

export function describeTool({
  name,
  description,
  inputSchema,
  outputSchema,
  changes,
  destructive,
  needs,
}: Tools.Tool): Tool {
  return {
    name,
    description,
    inputSchema: JSON.parse(inputSchema) as Tool['inputSchema'],
    outputSchema: resultSchema(outputSchema),
    annotations: { readOnlyHint: !changes, destructiveHint: destructive, openWorldHint: needs.http === true },
  };
}

export function instructions({ promptSections, skills }: Tools.Catalog): string {
  const sections = promptSections.toSorted((a, b) => a.order - b.order).map(({ text }) => text);
  const where = skills.length > 0 ? [`The skills are resources: ${skills.map(uriOf).join(', ')}.`] : [];
  return [...sections, ...where].join('\n\n');
}

/** A model reads a skill as a resource, and a person picks it as a prompt. */
export function serveSkills(server: Server, skills: Tools.Skill[]): void {
  server.setRequestHandler('resources/list', () => ({
    resources: skills.map((skill) => ({
      uri: uriOf(skill),
      name: skill.name,
      description: skill.description,
      mimeType: MARKDOWN,
    })),
  }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', ({ params: { uri } }) => {
    const skill = skills.find((candidate) => uriOf(candidate) === uri);
    if (!skill) throw new ResourceNotFoundError(uri);
    return { contents: [{ uri, mimeType: MARKDOWN, text: skill.content }] };
  });
  server.setRequestHandler('prompts/list', () => ({
    prompts: skills.map(({ name, description }) => ({ name, description })),
  }));
  server.setRequestHandler('prompts/get', ({ params }) => {
    const skill = skills.find(({ name }) => name === params.name);
    if (!skill)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no prompt "${params.name}".`);
    return { messages: [{ role: 'user', content: { type: 'text', text: skill.content } }] };
  });
}

function uriOf({ name }: Tools.Skill): string {
  return `skill://${name}/SKILL.md`;
}
