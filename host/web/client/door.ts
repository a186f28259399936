/** The page's side of the door. */
import type { Tools } from '#tools';
import {
  CHANNEL,
  ENDPOINT,
  type Fault,
  type PanelReply,
  type PanelRequest,
  type Question,
  ROUTE,
} from '../protocol.ts';
import type { Connection } from './dsh.ts';
import { t } from './language.ts';

export type Tool = keyof Tools;
export type Input<Name extends Tool> = Tools[Name]['input'];
export type Output<Name extends Tool> = Tools[Name]['output'];

export interface Listener {
  ask?: (question: Question) => Promise<boolean>;
  progress?: (message: string) => void;
}

let connection: Connection;
let hasRoute = true;

export function connect(to: Connection): void {
  connection = to;
}

async function exchange(request: PanelRequest): Promise<PanelReply> {
  if (hasRoute) {
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(ROUTE, { method: 'POST', headers, body: JSON.stringify(request) });
    if (response.ok) return (await response.json()) as PanelReply;
    if (response.status !== 404) throw new Error(`HTTP ${response.status}`);
  }
  const result = await connection.rpc.call(CHANNEL, ENDPOINT, request);
  if (!result.ok) throw new Error(result.error.message);
  hasRoute = false;
  return result.value as PanelReply;
}

export class Failure extends Error implements Fault {
  readonly code: string;
  readonly hint: string;

  constructor({ code, message, hint }: Fault) {
    super(message);
    this.code = code;
    this.hint = hint;
  }

  static from(thrown: unknown): Failure {
    if (thrown instanceof Failure) return thrown;
    const message = t('unreachable', { cause: thrown instanceof Error ? thrown.message : thrown });
    return new Failure({ code: 'unreachable', message, hint: t('unreachableHint') });
  }
}

/** Follows a request through its progress and questions, to its value. */
export async function send(request: PanelRequest, { ask, progress }: Listener = {}): Promise<unknown> {
  let reply = await exchange(request);
  while ('call' in reply) {
    if ('progress' in reply) progress?.(reply.progress);
    const allowed = 'question' in reply ? await ask?.(reply) : undefined;
    reply = await exchange({ op: 'resume', call: reply.call, allowed });
  }
  if ('error' in reply) throw new Failure(reply.error);
  return reply.value;
}

export function call<Name extends Tool>(
  tool: Name,
  args: Input<Name>,
  { workspace, ...listener }: Listener & { workspace?: string } = {},
): Promise<Output<Name>> {
  return send({ op: 'call', tool, args, workspace }, listener) as Promise<Output<Name>>;
}
