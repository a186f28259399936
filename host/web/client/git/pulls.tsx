import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { useState } from 'react';
import { t } from '../language.ts';
import { Choice } from '../parts/choice.tsx';
import { Icon } from '../parts/icon.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import type { Repository } from './panel.tsx';
import { PullForm } from './pull-form.tsx';
import { Pull } from './pull.tsx';

const FILTERS = { opened: 'open', closed: 'closed', all: 'all' } as const;
type Filter = keyof typeof FILTERS;

export function Pulls(repository: Repository) {
  const [filter, setFilter] = useState<Filter>('opened');
  const [picked, setPicked] = useState<number | 'new'>();
  return (
    <div className="dp-split">
      <div className="dp-column">
        <div className="dp-line">
          <Choice
            label={t('pullRequests')}
            options={['opened', 'closed', 'all']}
            value={filter}
            onChange={setFilter}
          />
          <span className="dp-grow" />
          <Button
            size="sm"
            variant="outline"
            icon={<Icon name="plus" size={14} />}
            onClick={() => setPicked('new')}
          >
            {t('new')}
          </Button>
        </div>
        <div className="dp-scroll">
          <Page
            key={filter}
            workspace={repository.workspace}
            filter={filter}
            picked={picked}
            onPick={setPicked}
          />
        </div>
      </div>
      <div className="dp-column">
        {picked === undefined && <Empty icon="branch" title={t('pickPull')} />}
        {picked === 'new' && <PullForm {...repository} onClose={setPicked} />}
        {typeof picked === 'number' && <Pull key={picked} {...repository} number={picked} />}
      </div>
    </div>
  );
}

interface PageProps {
  workspace: string;
  filter: Filter;
  cursor?: string;
  picked: number | 'new' | undefined;
  onPick: (number: number) => void;
}

function Page(props: PageProps) {
  const { workspace, filter, cursor, picked, onPick } = props;
  const query = useQuery(
    'github_pr',
    { action: 'list', state: FILTERS[filter], cursor },
    { workspace, live: true },
  );
  const [more, setMore] = useState(false);
  return (
    <Loaded query={query}>
      {({ pullRequests = [], nextCursor }) => (
        <>
          {pullRequests.length === 0 && <Empty icon="check" title={t('noPulls')} />}
          <ul>
            {pullRequests.map(({ number, title, author, head }) => (
              <li key={number} className="dp-item">
                <button type="button" aria-current={number === picked} onClick={() => onPick(number)}>
                  <span className="dp-row-text">
                    <strong className="dp-clip">{title}</strong>
                    <span className="dp-quiet dp-clip">{`#${number} · ${author} · ${head}`}</span>
                  </span>
                </button>
              </li>
            ))}
          </ul>
          {nextCursor && more && <Page {...props} cursor={nextCursor} />}
          {nextCursor && !more && (
            <Button size="sm" onClick={() => setMore(true)}>
              {t('showMore')}
            </Button>
          )}
        </>
      )}
    </Loaded>
  );
}
