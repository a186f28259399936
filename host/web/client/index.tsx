/** The client half of the plugin: fills DSH's slots for the rows that are loaded. */
import type { ComponentType } from 'react';
import { activity, checkActivity, noteChange, ROWS } from './activity.ts';
import { CARDS } from './cards.tsx';
import { connect } from './door.ts';
import type { ClientContext, Dispose, SlotOptions, SlotProps } from './dsh.ts';
import { GitPanel } from './git/panel.tsx';
import { language, speak, t } from './language.ts';
import { Library } from './library/library.tsx';
import { Icon } from './parts/icon.tsx';
import { SidebarEntry } from './parts/sidebar-entry.tsx';
import { Settings } from './settings/settings.tsx';
import { Store, useStore } from './store.ts';
import { TurnResults } from './turn-results.tsx';

export const inject = ['slots', 'locale', 'connection'];

const ID = 'dsh-pages';
/** DSH 0.2 gives the library a page of its own, in place of a dialog. */
const hasPage = new Store(false);

interface Part {
  /** Any one of these brings it. */
  rows: string[];
  mount(ctx: ClientContext): Dispose;
}

function part<Name extends keyof SlotProps>(
  rows: string[],
  name: Name,
  options: SlotOptions,
  render: ComponentType<SlotProps[Name]>,
): Part {
  const Content = render as ComponentType<object>;
  function Translated(props: SlotProps[Name]) {
    useStore(language);
    return <Content {...props} />;
  }
  return {
    rows,
    mount: ({ slots }) => slots.inject(name, () => slots.register({ name, ...options }, Translated)),
  };
}

const PUBLISHING = [ROWS.pages, ROWS.htmlrun];
const ARTIFACTS = [ROWS.shelf, ...PUBLISHING];
const label = () => t('artifacts');

const PARTS: Part[] = [
  part(ARTIFACTS, 'sidebar.panellist', { id: ID, order: 30, label }, ({ size }) => (
    <Icon name="page" size={size} />
  )),
  part(ARTIFACTS, 'main', { key: ID }, () => (
    <section className="dp dp-page" aria-label={label()}>
      <h1>{label()}</h1>
      <Library />
    </section>
  )),
  part(ARTIFACTS, 'sidebar.footer.action', { id: ID, order: 30 }, ({ wide }) =>
    useStore(hasPage) ? null : (
      <SidebarEntry icon="page" label={label()} wide={wide}>
        <Library />
      </SidebarEntry>
    ),
  ),
  part(ARTIFACTS, 'conversation.view', { id: ID, order: 30, label }, ({ sessionId }) => (
    // The attribute has DSH give the tab the window's height, with the composer laid over its foot.
    <div className="dp dp-tab" data-conversation-composer-overlay="">
      <Library key={sessionId} session={sessionId} />
    </div>
  )),
  part(PUBLISHING, 'settings.section', { id: ID, order: 60, label: () => t('publishing') }, Settings),
  part([ROWS.git], 'sidebar.footer.action', { id: `${ID}-git`, order: 31 }, ({ wide, ...shell }) => (
    <SidebarEntry icon="branch" label="Git" wide={wide}>
      <GitPanel {...shell} />
    </SidebarEntry>
  )),
  // DSH 0.1 shows only one entry in this slot, and refuses any that has no `select`. Ours declines there.
  part(ARTIFACTS, 'conversation.chat.turnTail', { id: ID, order: 30, select: () => null }, TurnResults),
  ...CARDS.map(({ row, tool, Card }) => part([row], 'tool.call.toolview', { key: tool }, Card)),
];

export function apply(ctx: ClientContext): void {
  connect(ctx.connection);
  ctx.effect(() => speak(ctx.locale));
  ctx.effect(addStyles);
  ctx.slots.inject('sidebar.panellist', () => {
    hasPage.set(true);
    return () => hasPage.set(false);
  });
  ctx.effect(() => followRows(ctx));
}

function addStyles(): Dispose {
  const style = Object.assign(document.createElement('style'), { textContent: STYLES });
  document.head.append(style);
  return () => style.remove();
}

function followRows(ctx: ClientContext): Dispose {
  const mounted = new Map<Part, Dispose>();
  const show = (rows: string[]) => {
    for (const each of PARTS) {
      if (each.rows.some((row) => rows.includes(row))) {
        if (!mounted.has(each)) mounted.set(each, each.mount(ctx));
      } else {
        mounted.get(each)?.();
        mounted.delete(each);
      }
    }
  };
  const catchUp = () => document.hidden || checkActivity().then(noteChange);
  const unsubscribe = activity.subscribe(() => show(activity.get().rows));
  document.addEventListener('visibilitychange', catchUp);
  void checkActivity();
  return () => {
    document.removeEventListener('visibilitychange', catchUp);
    unsubscribe();
    show([]);
  };
}
