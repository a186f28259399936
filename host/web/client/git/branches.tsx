import { Button, Input } from '@deepseek-ai/dsh-client-ui-primitives';
import { type FormEvent, useState } from 'react';
import { t } from '../language.ts';
import { Icon, IconButton } from '../parts/icon.tsx';
import { LongList } from '../parts/long-list.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import type { Repository } from './panel.tsx';

export function Branches({ workspace, run, report }: Repository) {
  const query = useQuery('git_branch', { action: 'list' }, { workspace, live: true });
  const [typed, setTyped] = useState('');

  async function create(event: FormEvent) {
    event.preventDefault();
    if (await report(run('git_branch', { action: 'create', name: typed }))) setTyped('');
  }

  const remove = (name: string) =>
    report(
      run(
        'git_branch',
        { action: 'delete', name },
        { title: t('deleteBranch'), verb: t('delete'), danger: true },
      ),
    );

  return (
    <>
      <form className="dp-line" onSubmit={create}>
        <Input
          className="dp-search"
          aria-label={t('newBranch')}
          placeholder={t('newBranch')}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" size="sm" variant="outline" disabled={!typed.trim()}>
          {t('createBranch')}
        </Button>
      </form>
      <Loaded query={query}>
        {({ branches = [] }) =>
          branches.length === 0 ? (
            <Empty icon="branch" title={t('noCommits')} />
          ) : (
            <LongList
              label={t('branches')}
              items={branches}
              rowHeight={56}
              keyOf={({ name, remote }) => `${remote}${name}`}
            >
              {({ name, current, remote, subject, tracking }) => (
                <div className="dp-row">
                  <Icon name={remote ? 'globe' : 'branch'} />
                  <div className="dp-row-text">
                    <div className="dp-line">
                      <strong className="dp-clip">{name}</strong>
                      {current && <span className="dp-tag dp-public">{t('current')}</span>}
                      {tracking && <span className="dp-tag">{tracking}</span>}
                    </div>
                    <p className="dp-quiet dp-clip">{subject}</p>
                  </div>
                  {!current && (
                    <div className="dp-actions">
                      <Button
                        size="sm"
                        variant="outline"
                        onClick={() => report(run('git_branch', { action: 'switch', name }))}
                      >
                        {t('switch')}
                      </Button>
                      {!remote && (
                        <IconButton
                          icon="trash"
                          label={`${t('delete')} ${name}`}
                          onClick={() => remove(name)}
                        />
                      )}
                    </div>
                  )}
                </div>
              )}
            </LongList>
          )
        }
      </Loaded>
    </>
  );
}
