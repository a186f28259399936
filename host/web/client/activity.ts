/** Keeps what is on screen in step with what agents and other panels do. */
import { useEffect } from 'react';
import type { Activity } from '../protocol.ts';
import { send } from './door.ts';
import { Store, useStore } from './store.ts';

export const ROWS = {
  shelf: 'artifact',
  pages: 'gh-pages-artifacts',
  htmlrun: 'htmlrun',
  git: 'git-workbench',
};
const POLL_MS = 1000;

export const activity = new Store<Activity>({ rows: [], finished: 0, progress: {} });
/** Grows whenever what a panel has read may be out of date. */
export const changes = new Store(0);

export function noteChange(): void {
  changes.set(changes.get() + 1);
}

export async function checkActivity(): Promise<void> {
  // Whatever the person does next reports a lost connection.
  const now = (await send({ op: 'activity' }).catch(() => activity.get())) as Activity;
  const before = activity.get();
  if (JSON.stringify(now) === JSON.stringify(before)) return;
  activity.set(now);
  if (now.finished !== before.finished || String(now.rows) !== String(before.rows)) noteChange();
}

let watchers = 0;
let timer: number | undefined;

/** Polls, since a request held open by each tab would use up the browser's six connections. */
export function useWatch(wanted = true): void {
  useEffect(() => {
    if (!wanted) return undefined;
    if (watchers++ === 0) timer = setInterval(() => document.hidden || checkActivity(), POLL_MS);
    return () => {
      if (--watchers === 0) clearInterval(timer);
    };
  }, [wanted]);
}

export function useHas(): Record<keyof typeof ROWS, boolean> {
  const { rows } = useStore(activity);
  const has = (part: keyof typeof ROWS) => rows.includes(ROWS[part]);
  return { shelf: has('shelf'), pages: has('pages'), htmlrun: has('htmlrun'), git: has('git') };
}
