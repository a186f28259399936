import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { type MouseEvent, useState } from 'react';
import { t } from '../language.ts';
import { Icon, IconButton } from '../parts/icon.tsx';
import { Link, Share } from '../parts/link.tsx';
import { When } from '../parts/states.tsx';
import type { Item } from './library.tsx';
import { PublishButton } from './publish.tsx';
import type { Subject } from './viewer.tsx';

export const ROW_HEIGHT = 82;

const ICONS = { local: 'page', public: 'globe', private: 'lock' } as const;
const QUESTIONS = { shelf: 'deleteDraft', pages: 'deletePage', htmlrun: 'forgetPage' } as const;

interface Props {
  item: Item;
  onView: (subject: Subject, opener: HTMLElement) => void;
  onPublish: () => void;
  onDelete: () => void;
}

export function Row({ item, onView, onPublish, onDelete }: Props) {
  const { destination, id, title, description, url, repository, reach, revision } = item;
  const [step, setStep] = useState<'resting' | 'confirming' | 'kept'>('resting');
  const view = ({ currentTarget }: MouseEvent<HTMLElement>) =>
    destination !== 'htmlrun' && onView({ destination, id, title }, currentTarget);
  const verb = t(destination === 'htmlrun' ? 'forget' : 'delete');

  return (
    <div className="dp-row" data-confirming={step === 'confirming' || undefined}>
      <span className={`dp-tile dp-${reach}`}>
        <Icon name={ICONS[reach]} size={18} />
      </span>
      <div className="dp-row-text">
        <div className="dp-line">
          {url ? (
            <Link url={url} className="dp-title">
              {title}
            </Link>
          ) : (
            <button type="button" className="dp-title" onClick={view}>
              {title}
            </button>
          )}
          <span className={`dp-tag dp-${reach}`}>{t(reach)}</span>
        </div>
        {step === 'confirming' ? (
          <p role="alert">{t(QUESTIONS[destination])}</p>
        ) : (
          <>
            {description && <p className="dp-quiet dp-clip">{description}</p>}
            <div className="dp-facts">
              <When date={item.updatedAt} />
              <span>{repository ?? t(destination)}</span>
              {url ? <Link url={url} /> : <span>{id}</span>}
            </div>
          </>
        )}
      </div>
      {step === 'confirming' ? (
        <div
          key="confirm"
          className="dp-actions"
          onKeyDown={(event) => {
            if (event.key !== 'Escape') return;
            event.preventDefault();
            setStep('kept');
          }}
        >
          <Button size="sm" variant="outline" autoFocus onClick={() => setStep('kept')}>
            {t('cancel')}
          </Button>
          <Button
            size="sm"
            variant="primary"
            className="dp-danger"
            onClick={() => {
              setStep('resting');
              onDelete();
            }}
          >
            {verb}
          </Button>
        </div>
      ) : (
        <div key="actions" className="dp-actions">
          {destination === 'pages' && Number(revision) > 1 && (
            <IconButton icon="history" label={t('history')} onClick={view} />
          )}
          {url ? <Share url={url} /> : <PublishButton onClick={onPublish} />}
          <IconButton
            icon="trash"
            label={verb}
            autoFocus={step === 'kept'}
            onClick={() => setStep('confirming')}
          />
        </div>
      )}
    </div>
  );
}
