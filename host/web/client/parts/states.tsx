/** How every panel says that it is waiting, has nothing, or has failed. */
import { Button, StateDot } from '@deepseek-ai/dsh-client-ui-primitives';
import type { ReactNode } from 'react';
import type { Fault } from '../../protocol.ts';
import { ago, language, t } from '../language.ts';
import type { Query } from '../query.ts';
import { Icon, IconButton, type IconName } from './icon.tsx';

export function Busy({ children }: { children: ReactNode }) {
  return (
    <div className="dp-busy" role="status">
      <StateDot state="ongoing" />
      {children}
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }) {
  return (
    <div className="dp-empty">
      <span className="dp-tile">
        <Icon name={icon} size={22} />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

interface ProblemProps {
  error: Fault;
  onRetry?: () => void;
  onDismiss?: () => void;
}

export function Problem({ error, onRetry, onDismiss }: ProblemProps) {
  return (
    <div className="dp-notice dp-error" role="alert">
      <Icon name="warning" />
      <div>
        <p>{error.message}</p>
        <p className="dp-quiet">{error.hint}</p>
      </div>
      {onRetry && (
        <Button size="sm" variant="outline" onClick={onRetry}>
          {t('retry')}
        </Button>
      )}
      {onDismiss && <IconButton icon="close" label={t('dismiss')} onClick={onDismiss} />}
    </div>
  );
}

export function Notes({ notes }: { notes: readonly string[] | undefined }) {
  if (!notes?.length) return null;
  return (
    <div className="dp-notice dp-warning" role="status">
      <Icon name="warning" />
      <div>
        {notes.map((note, index) => (
          <p key={index}>{note}</p>
        ))}
      </div>
    </div>
  );
}

export function Loaded<T>({ query, children }: { query: Query<T>; children: (value: T) => ReactNode }) {
  if (query.error) return <Problem error={query.error} onRetry={query.retry} />;
  if (query.value !== undefined) return <>{children(query.value)}</>;
  return (
    <div className="dp-empty">
      <Busy>{t('loading')}</Busy>
    </div>
  );
}

export function When({ date }: { date: string }) {
  const moment = new Date(date);
  return (
    <time dateTime={date} title={moment.toLocaleString(language.get())}>
      {ago(moment)}
    </time>
  );
}
