/** What the page and the door say to each other. */

/** The route on hosts that have `connection.fetch`, and the RPC channel on those that do not. */
export const ROUTE = 'api/dsh-pages/panel';
/** A channel takes every address under it, and another plugin serves `/dsh-pages/`. */
export const CHANNEL = '/dsh-pages-panels';
export const ENDPOINT = 'panel';

export interface CallRequest {
  op: 'call';
  tool: string;
  args: unknown;
  workspace?: string | undefined;
}

export type PanelRequest =
  | CallRequest
  /** Waits for what a call does next, after answering its question if it has one. */
  | { op: 'resume'; call: string; allowed?: boolean | undefined }
  | { op: 'activity' }
  /** Saves the GitHub token, or removes it. No request reads it. */
  | { op: 'token'; value: string | null };

export interface Fault {
  code: string;
  message: string;
  hint: string;
}

export interface Question {
  question: string;
  personOnly: boolean;
}

export type Ending = { value: unknown } | { error: Fault };
export type Pause = { call: string } & (Question | { progress: string });
export type PanelReply = Ending | Pause;

export interface Activity {
  /** The configuration rows that are loaded, and that offer the panels anything. */
  rows: string[];
  /** Grows whenever an agent's call ends. */
  finished: number;
  /** The last progress message of each running tool call, by its id. */
  progress: Record<string, string>;
}
