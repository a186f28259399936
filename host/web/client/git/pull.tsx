import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { type FormEvent, useState } from 'react';
import type { Input } from '../door.ts';
import { t } from '../language.ts';
import { IconButton } from '../parts/icon.tsx';
import { Link } from '../parts/link.tsx';
import { Loaded } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import { MergeButton, MergeNotice } from './merge.tsx';
import type { Repository } from './panel.tsx';
import { PullForm } from './pull-form.tsx';
import { useUnsaved } from './unsaved.ts';

export function Pull({ number, ...repository }: Repository & { number: number }) {
  const { workspace, run, report } = repository;
  const query = useQuery('github_pr', { action: 'view', number }, { workspace, live: true });
  const [comment = '', setComment] = useUnsaved<string>(workspace, 'comment', String(number));
  const [editing, setEditing] = useState(false);
  const act = (args: Input<'github_pr'>) => report(run('github_pr', { number, ...args }));

  async function post(event: FormEvent) {
    event.preventDefault();
    if (await act({ action: 'comment', body: comment })) setComment(undefined);
  }

  return (
    <Loaded query={query}>
      {({ pullRequest: pull, details }) => {
        if (!pull || !details) return null;
        if (editing) {
          return (
            <PullForm
              {...repository}
              existing={{ ...pull, body: details.body }}
              onClose={() => setEditing(false)}
            />
          );
        }
        const isOpen = pull.state === 'open';
        const { readiness } = details;
        const remarks = [
          ...details.reviews.map(({ author, state, body }) => ({ author: `${author} · ${state}`, body })),
          ...details.comments,
        ];
        return (
          <>
            <div className="dp-line">
              <h3 className="dp-clip">
                <Link url={pull.url} className="dp-title">{`${pull.title} #${number}`}</Link>
              </h3>
              <span className={isOpen ? 'dp-tag dp-public' : 'dp-tag'}>
                {t(
                  isOpen ? (pull.draft ? 'draft' : 'opened') : pull.state === 'merged' ? 'merged' : 'closed',
                )}
              </span>
              <span className="dp-grow" />
              <IconButton icon="edit" label={t('edit')} onClick={() => setEditing(true)} />
            </div>
            <div className="dp-facts">
              <code>{`${pull.head} → ${pull.base}`}</code>
              <span>{`+${details.additions} −${details.deletions}`}</span>
              <span>{t('checks', { state: details.checksState })}</span>
            </div>
            <div className="dp-bar">
              <Button size="sm" variant="outline" onClick={() => act({ action: 'checkout' })}>
                {t('checkOut')}
              </Button>
              {pull.state !== 'merged' && (
                <Button
                  size="sm"
                  variant="outline"
                  onClick={() => act({ action: 'edit', state: isOpen ? 'closed' : 'open' })}
                >
                  {t(isOpen ? 'closePull' : 'reopen')}
                </Button>
              )}
              <span className="dp-grow" />
              {readiness && <MergeButton {...repository} pull={pull} readiness={readiness} />}
            </div>
            {readiness && <MergeNotice {...repository} pull={pull} readiness={readiness} />}
            <div className="dp-scroll dp-thread" tabIndex={0} role="group" aria-label={t('pull.body')}>
              {details.checks.map(({ name, state, url = '' }, index) => (
                <p key={index} className="dp-quiet">
                  <Link url={url}>{name}</Link> · {state}
                </p>
              ))}
              {[{ author: pull.author, body: details.body }, ...remarks].map(({ author, body }, index) => (
                <div key={index} className="dp-card">
                  <strong>{author}</strong>
                  {body && <p>{body}</p>}
                </div>
              ))}
            </div>
            <form className="dp-line" onSubmit={post}>
              <textarea
                className="dp-input"
                rows={2}
                aria-label={t('writeComment')}
                placeholder={t('writeComment')}
                value={comment}
                onChange={(event) => setComment(event.target.value)}
              />
              <Button type="submit" size="sm" variant="outline" disabled={!comment.trim()}>
                {t('comment')}
              </Button>
            </form>
          </>
        );
      }}
    </Loaded>
  );
}
