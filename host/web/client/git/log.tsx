import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { useState } from 'react';
import { t } from '../language.ts';
import { Empty, Loaded, When } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import type { Repository } from './panel.tsx';

const COMMITS_AT_ONCE = 50;

export function Log({ workspace, status }: Repository) {
  if (!status.commit) return <Empty icon="history" title={t('noCommits')} />;
  return (
    <div className="dp-scroll" tabIndex={0} role="group" aria-label={t('history')}>
      <Commits key={status.commit} workspace={workspace} offset={0} />
    </div>
  );
}

/** One page of commits, then the next if it is asked for. */
function Commits({ workspace, offset }: { workspace: string; offset: number }) {
  const query = useQuery('git_log', { limit: COMMITS_AT_ONCE, offset }, { workspace, live: true });
  const [more, setMore] = useState(false);
  return (
    <Loaded query={query}>
      {({ commits, nextOffset }) => (
        <>
          <ul className="dp-log">
            {commits.map(({ id, subject, author, date, refs }) => (
              <li key={id}>
                <div className="dp-line">
                  <strong className="dp-clip">{subject}</strong>
                  {refs.map((ref) => (
                    <span key={ref} className="dp-tag">
                      {ref}
                    </span>
                  ))}
                </div>
                <div className="dp-facts">
                  <code>{id.slice(0, 8)}</code>
                  <span>{author}</span>
                  <When date={date} />
                </div>
              </li>
            ))}
          </ul>
          {nextOffset !== undefined &&
            (more ? (
              <Commits workspace={workspace} offset={nextOffset} />
            ) : (
              <Button size="sm" variant="outline" onClick={() => setMore(true)}>
                {t('showMore')}
              </Button>
            ))}
        </>
      )}
    </Loaded>
  );
}
