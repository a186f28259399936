import { Button, Input } from '@deepseek-ai/dsh-client-ui-primitives';
import { useDeferredValue, useMemo, useRef, useState } from 'react';
import { useAction } from '../action.tsx';
import { useHas, useWatch } from '../activity.ts';
import type { Output } from '../door.ts';
import { t } from '../language.ts';
import { Choice } from '../parts/choice.tsx';
import { Icon } from '../parts/icon.tsx';
import { LongList } from '../parts/long-list.tsx';
import { Empty, Loaded, Notes } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import { PublishDialog } from './publish.tsx';
import { ROW_HEIGHT, Row } from './row.tsx';
import { type Subject, Viewer } from './viewer.tsx';

export type Item = Output<'library'>['items'][number];

const DESTINATIONS = ['shelf', 'pages', 'htmlrun'] as const;

/** Every artifact or, with a `session`, what that conversation wrote. */
export function Library({ session }: { session?: string }) {
  useWatch();
  const has = useHas();
  const listing = useQuery('library', { session }, { live: true });
  const action = useAction();
  const [search, setSearch] = useState('');
  const [destination, setDestination] = useState<Item['destination'] | 'all'>('all');
  const [notes, setNotes] = useState<string[]>();
  const [viewed, setViewed] = useState<{ subject: Subject; opener: HTMLElement }>();
  const [draft, setDraft] = useState<string>();
  const root = useRef<HTMLDivElement>(null);

  const words = useDeferredValue(search).trim();
  const items = listing.value?.items;
  const shown = useMemo(
    () =>
      items?.filter((item) => ['all', item.destination].includes(destination) && mentions(item, words)) ?? [],
    [items, destination, words],
  );
  const destinations = DESTINATIONS.filter((name) => has[name]);

  async function remove(item: Item) {
    // The row is about to go, and the focus must not go with it.
    root.current?.querySelector('input')?.focus();
    const { id } = item;
    if (item.destination === 'pages') setNotes((await action.run('artifact_delete', { id }))?.notes);
    else if (item.destination === 'shelf') await action.run('artifact', { command: 'delete', path: id });
    else await action.run('library_forget', { id });
  }

  function leaveViewer() {
    setViewed(undefined);
    requestAnimationFrame(() => viewed?.opener.focus());
  }

  return (
    <div className="dp-stack">
      {/* It stays in place under the viewer, to keep its scroll position. */}
      <div ref={root} className="dp-column" style={viewed && { visibility: 'hidden' }}>
        <div className="dp-bar">
          <Input
            className="dp-search"
            type="search"
            icon={<Icon name="search" />}
            placeholder={t('search')}
            aria-label={t('search')}
            data-autofocus
            autoFocus={!session}
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
          {destinations.length > 1 && (
            <Choice
              label={t('destination')}
              options={['all', ...destinations]}
              value={destination}
              onChange={setDestination}
            />
          )}
          <span className="dp-grow" />
          {items && items.length > 0 && (
            <span className="dp-quiet" role="status">
              {t(shown.length === 1 ? 'oneArtifact' : 'manyArtifacts', {
                count: shown.length.toLocaleString(),
              })}
            </span>
          )}
          {!session && (
            <Button
              size="sm"
              variant="outline"
              icon={<Icon name="refresh" size={14} />}
              title={t('refreshHint')}
              onClick={async () => setNotes((await action.run('library', { refresh: true }))?.notes)}
            >
              {t('refresh')}
            </Button>
          )}
        </div>
        {action.status}
        <Notes notes={[...new Set([listing.value?.notes ?? [], notes ?? []].flat())]} />
        <Loaded query={listing}>
          {({ items: all }) => {
            if (all.length === 0) {
              return (
                <Empty icon="page" title={t(session ? 'noneInConversation' : 'noArtifacts')}>
                  {t('noArtifactsHint')}
                </Empty>
              );
            }
            if (shown.length === 0) return <Empty icon="search" title={t('noMatches')} />;
            return (
              <LongList
                key={destination + words}
                label={t('artifacts')}
                items={shown}
                rowHeight={ROW_HEIGHT}
                keyOf={(item) => `${item.destination} ${item.id}`}
              >
                {(item) => (
                  <Row
                    item={item}
                    onView={(subject, opener) => setViewed({ subject, opener })}
                    onPublish={() => setDraft(item.id)}
                    onDelete={() => remove(item)}
                  />
                )}
              </LongList>
            );
          }}
        </Loaded>
      </div>
      {draft && <PublishDialog draft={draft} onClose={() => setDraft(undefined)} />}
      {viewed && <Viewer subject={viewed.subject} onBack={leaveViewer} />}
    </div>
  );
}

/** `search::matches` of the component, here so that typing waits for no call. */
function mentions({ searchText, url }: Item, query: string): boolean {
  const words = query.toLowerCase().split(/\s+/);
  return query === url || words.every((word) => searchText.includes(word));
}
