/** The component's catalog in MCP's terms. */
import {
  ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  type Server,
  type Tool,
} from '@modelcontextprotocol/server';
import type { Tools } from '../world.ts';

const MARKDOWN = 'text/markdown';

export function describeTool({
  name,
  description,
  inputSchema,
  outputSchema,
  changes,
  needs,
}: Tools.Tool): Tool {
  return {
    name,
    description,
    inputSchema: JSON.parse(inputSchema) as Tool['inputSchema'],
    outputSchema: JSON.parse(outputSchema) as Tool['outputSchema'],
    // Each tool that changes anything can also replace or remove something.
    annotations: { readOnlyHint: !changes, destructiveHint: changes, openWorldHint: needs.http === true },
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
