import { Button, StateDot } from '@deepseek-ai/dsh-client-ui-primitives';
import { useState } from 'react';
import { t } from '../language.ts';
import { useQuery } from '../query.ts';
import { Icon } from './icon.tsx';
import { Link, Share } from './link.tsx';
import { Notes } from './states.tsx';

const POLL_MS = 4000;
const WATCH_MS = 10 * 60_000;
const DOTS = { committed: 'warning', building: 'ongoing', live: 'done', failed: 'error' } as const;

export interface Publication {
  url: string;
  /** On GitHub Pages. html.run serves a page at once. */
  id?: string;
  title?: string;
  private?: boolean;
  warnings?: string[];
}

/** A link, and how far its deployment has got. Only a `fresh` one asks GitHub unprompted. */
export function Published({
  url,
  id,
  title,
  warnings = [],
  fresh,
  ...page
}: Publication & { fresh: boolean }) {
  const [since, setSince] = useState(fresh ? Date.now() : undefined);
  const deployment = useQuery('deployment', id && since ? { id } : undefined, {
    again: ({ stage }) => stage === 'building' && Date.now() - Number(since) < WATCH_MS && POLL_MS,
  });
  const stage = id ? (deployment.value?.stage ?? 'committed') : 'live';
  const problems = deployment.error ? [deployment.error.message] : (deployment.value?.problems ?? []);

  function check() {
    setSince(Date.now());
    deployment.retry();
  }

  return (
    <div className="dp-card">
      <div className="dp-line">
        <span className={page.private ? 'dp-tile dp-private' : 'dp-tile dp-public'}>
          <Icon name={page.private ? 'lock' : 'globe'} size={18} />
        </span>
        <div className="dp-row-text">
          {title && <strong className="dp-clip">{title}</strong>}
          <Link url={url} className="dp-clip" />
        </div>
        <span className="dp-stage" role="status">
          <StateDot state={DOTS[stage]} />
          {t(stage)}
        </span>
        <div className="dp-actions">
          {(stage === 'committed' || stage === 'failed') && (
            <Button size="sm" variant="outline" onClick={check}>
              {t('check')}
            </Button>
          )}
          <Share url={url} />
        </div>
      </div>
      <Notes notes={[...new Set([...warnings, ...problems])]} />
    </div>
  );
}
