/** The parts of DSH's page that the panels use. */
import type { ComponentType } from 'react';

export type Dispose = () => void;
type Select<State> = <T>(select: (state: State) => T) => T;

export interface Workspace {
  path: string;
  title: string;
}

interface SessionSummary {
  cwd?: string;
  /** Newer hosts mark the open conversation here, and have no `current`. */
  retainedBy?: { mainView?: number };
}

export interface ShellProps {
  useSessions: Select<{ current?: string; byId: Record<string, SessionSummary> }>;
  useWorkspaces: Select<{ items: readonly Workspace[] }>;
}

/** A running call has no `kind`. */
export interface ToolBlock {
  kind?: 'tool-result';
  time: number;
  content?: readonly { text?: string }[];
  isError?: boolean;
  meta?: unknown;
  name?: string;
  /** The calls that a program of the model's made. */
  subCalls?: readonly ToolBlock[];
}

interface Source<Value> {
  getSnapshot(): Value;
  subscribe(listener: () => void): Dispose;
}

interface Chat {
  nodes: { turnDataSource(turn: number, kind: 'tool-call'): Source<readonly { root: ToolBlock }[]> };
}

export interface SlotProps {
  'sidebar.footer.action': ShellProps & { wide: boolean };
  'conversation.view': { sessionId: string };
  'settings.section': object;
  'tool.call.toolview': { callId: string; block: ToolBlock };
  /** Under a finished turn's answer. */
  'conversation.chat.turnTail': { turn: { turn: number }; useChat: Select<Chat> };
  /** DSH 0.1.0 lacks these two: a sidebar entry, and the page with the same id. */
  'sidebar.panellist': { size: number };
  main: object;
}

export interface SlotOptions {
  id?: string;
  key?: string;
  order?: number;
  label?: () => string;
  select?: () => null;
}

export interface Locale {
  register(namespace: string, language: string, dictionary: Record<string, string>): Dispose;
  bind(namespace: string): (key: string, values?: Record<string, unknown>) => string;
  getSnapshot(): { active: string };
  subscribe(listener: () => void): Dispose;
}

export interface Connection {
  rpc: {
    call(
      channel: string,
      endpoint: string,
      payload: unknown,
    ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>;
  };
}

export interface ClientContext {
  connection: Connection;
  locale: Locale;
  slots: {
    /** Runs `fill` for as long as the host has the slot. */
    inject(name: keyof SlotProps, fill: () => Dispose): Dispose;
    register<Name extends keyof SlotProps>(
      options: SlotOptions & { name: Name },
      component: ComponentType<SlotProps[Name]>,
    ): Dispose;
  };
  effect(start: () => Dispose): unknown;
}
