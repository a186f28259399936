/** Puts a question to the user through the client, and tells a person's answer from the client's own. */
import { type InputResponseView, inputRequired } from '@modelcontextprotocol/server';
import type { Approver } from '../engine/door.ts';
import type { Approval as Capability } from '../world.ts';
import type { Client } from './conversation.ts';

/** Some clients accept an empty form by themselves. Without the default, Codex would preselect "True". */
const FORM = {
  type: 'object',
  properties: {
    allow: {
      type: 'boolean',
      title: 'Allow it',
      description: 'Nothing changes unless you set this.',
      default: false,
    },
  },
} as const;
/** In full access it declines every form by itself. A person there refuses by choosing "False". */
const CODEX = 'codex-mcp-client';

const BY_TERMINAL = 'run the dsh-pages command in a terminal';
const IN_ADVANCE = `add --yes to the arguments of "dsh-pages mcp" in the client's settings and restart it, which approves every change in advance`;

/** The questions of one call. */
export class Approval {
  /** Set once a question has gone unanswered. */
  whyUnanswered: { message: string; hint: string } | undefined;
  readonly #client: Client;

  constructor(client: Client) {
    this.#client = client;
  }

  readonly ask: Approver = async (question, personOnly) => {
    const client = this.#client;
    const ways = personOnly ? BY_TERMINAL : `${BY_TERMINAL}, or ${IN_ADVANCE}`;
    if (!hasForms(client)) {
      return this.#unanswered(`This MCP client cannot ask: it has no elicitation. The user can ${ways}.`);
    }
    // Claude Code shows three rows of a question and no more, so none is spent on a short line.
    const message = question.replaceAll('\n', ' ');
    const response = await client.ask(inputRequired.elicit({ message, requestedSchema: FORM }));
    return (
      personsAnswer(response, client) ??
      this.#unanswered(
        `The question was closed without an answer. If the user saw none, the client is in a mode that asks nobody, such as a non-interactive run or full access. They can use a mode that asks, or ${ways}.`,
      )
    );
  };

  #unanswered(advice: string): Capability.Answer {
    this.whyUnanswered = {
      message: 'This needs approval and nobody answered, so nothing was changed.',
      hint: `${advice} Tell them so. Do not repeat the call, or take these steps for them.`,
    };
    return 'unavailable';
  }
}

/** A client that names no mode has forms. */
function hasForms({ capabilities: { elicitation: modes } }: Client): boolean {
  return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
}

function personsAnswer(response: InputResponseView, { name }: Client): Capability.Answer | undefined {
  if (response.kind !== 'elicit') return undefined;
  if (response.action === 'decline' && name !== CODEX) return 'refused';
  const allow = response.action === 'accept' ? response.content?.['allow'] : undefined;
  if (typeof allow !== 'boolean') return undefined;
  return allow ? 'allowed' : 'refused';
}
