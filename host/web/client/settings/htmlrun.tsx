import { Button, StateDot } from '@deepseek-ai/dsh-client-ui-primitives';
import { useEffect } from 'react';
import { useAction } from '../action.tsx';
import { t } from '../language.ts';
import { QrCode } from '../parts/link.tsx';
import { Loaded, Notes } from '../parts/states.tsx';
import { useQuery } from '../query.ts';

const DOTS = {
  ready: 'done',
  published: 'done',
  pending: 'ongoing',
  unverified: 'error',
  'signed-out': 'warning',
} as const;

export function HtmlRun() {
  const account = useQuery('htmlrun', { action: 'whoami' }, { live: true });
  const action = useAction();
  const confirm = { title: t('htmlrun'), verb: t('goAhead') };
  const activate = (forceNew: boolean) => action.run('htmlrun', { action: 'check', forceNew }, confirm);

  // Failed checks count against html.run's limit, so this looks when the person comes back, not on a timer.
  const pending = account.value?.status === 'pending';
  useEffect(() => {
    if (pending) addEventListener('focus', account.retry);
    return () => removeEventListener('focus', account.retry);
  });

  return (
    <section aria-label={t('htmlrun')}>
      <h3>{t('htmlrun')}</h3>
      <Loaded query={account}>
        {({ status, activateUrl, account: details, notes }) => (
          <>
            <div className="dp-line">
              <span className="dp-stage dp-grow" role="status">
                <StateDot state={DOTS[status]} />
                {details?.nickname ? t('signedInAs', { login: details.nickname }) : t(`htmlrun.${status}`)}
              </span>
              {pending && (
                <Button size="sm" onClick={() => activate(true)}>
                  {t('startAgain')}
                </Button>
              )}
              {status === 'ready' ? (
                <Button
                  size="sm"
                  variant="outline"
                  onClick={() => action.run('htmlrun', { action: 'logout' }, confirm)}
                >
                  {t('signOut')}
                </Button>
              ) : (
                <Button size="sm" variant="outline" onClick={() => activate(false)}>
                  {t(pending ? 'confirmed' : 'activate')}
                </Button>
              )}
            </div>
            {activateUrl && <QrCode url={activateUrl} />}
            {details?.viewPassword && (
              <p className="dp-quiet">{t('viewPassword', { password: details.viewPassword })}</p>
            )}
            {status === 'unverified' && <Notes notes={notes} />}
          </>
        )}
      </Loaded>
      {action.status}
    </section>
  );
}
