import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { useState } from 'react';
import { useAction } from '../action.tsx';
import type { Input, Output } from '../door.ts';
import { t } from '../language.ts';
import { Choice } from '../parts/choice.tsx';
import { Icon, IconButton } from '../parts/icon.tsx';
import { Patch } from '../parts/patch.tsx';
import { Empty, Loaded, Problem, When } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import { Frames } from './frames.tsx';
import { PublishButton, PublishDialog } from './publish.tsx';

export type Subject = Input<'revision_list'> & { title: string };
type Revision = Output<'revision_list'>['earlier'][number];

/** A draft or a published page, and its history. */
export function Viewer({ subject, onBack }: { subject: Subject; onBack?: () => void }) {
  const { destination, id } = subject;
  const isDraft = destination === 'shelf';
  const action = useAction();
  const [showsHistory, setShowsHistory] = useState(!isDraft);
  const [picked, setPicked] = useState<string>();
  const [mode, setMode] = useState<'preview' | 'source'>('preview');
  const [holding, setHolding] = useState(false);
  const [publishing, setPublishing] = useState(false);

  const current = useQuery('revision_view', { destination, id }, { live: true });
  const history = useQuery('revision_list', { destination, id }, { live: true });
  const earlier = history.value?.earlier ?? [];
  const revision = showsHistory ? (earlier.find((each) => each.id === picked) ?? earlier[0])?.id : undefined;
  const compared = revision === undefined ? undefined : { destination, id, revision };
  const older = useQuery('revision_view', compared);
  const diff = useQuery('revision_diff', mode === 'source' ? compared : undefined, { live: true });
  const showsSource = compared && mode === 'source';
  const failed = [history, older].find(({ error }) => error);

  async function restore() {
    const confirm = { title: t('restoreThis'), verb: t('restore') };
    const restored = await (isDraft
      ? action.run('artifact_revisions', { action: 'restore', path: id, id: revision })
      : action.run('artifact_history', { action: 'restore', id, rev: Number(revision) }, confirm));
    if (restored) setPicked(undefined);
  }

  return (
    <div className="dp-column">
      <div className="dp-bar">
        {onBack && <IconButton icon="back" label={t('back')} autoFocus onClick={onBack} />}
        <h3 className="dp-grow dp-clip">{current.value?.title ?? subject.title}</h3>
        {isDraft && earlier.length > 0 && (
          <Button
            size="sm"
            icon={<Icon name="history" size={14} />}
            aria-pressed={showsHistory}
            onClick={() => setShowsHistory(!showsHistory)}
          >
            {t('history')}
          </Button>
        )}
        {isDraft && <PublishButton onClick={() => setPublishing(true)} />}
      </div>
      {compared && (
        <>
          <Timeline earlier={earlier} picked={compared.revision} onPick={setPicked} />
          <div className="dp-bar">
            <Choice label={t('compare')} options={['preview', 'source']} value={mode} onChange={setMode} />
            <span className="dp-grow" />
            {mode === 'preview' && (
              <Hold ready={Boolean(older.value)} holding={holding} onChange={setHolding} />
            )}
            <Button size="sm" variant="outline" icon={<Icon name="undo" size={14} />} onClick={restore}>
              {t('restoreOne')}
            </Button>
          </div>
        </>
      )}
      {action.status}
      {failed?.error && <Problem error={failed.error} onRetry={failed.retry} />}
      <div className="dp-stack dp-sheet">
        <div className="dp-column" style={showsSource ? { visibility: 'hidden' } : undefined}>
          <Loaded query={current}>
            {(page) => <Frames current={page} older={older.value} holding={holding} />}
          </Loaded>
        </div>
        {showsSource && (
          <div className="dp-column">
            <Loaded query={diff}>
              {({ patch }) =>
                patch ? (
                  <Patch key={revision} patch={patch} />
                ) : (
                  <Empty icon="check" title={t('sameSource')} />
                )
              }
            </Loaded>
          </div>
        )}
      </div>
      {publishing && <PublishDialog draft={id} onClose={() => setPublishing(false)} />}
    </div>
  );
}

function Timeline(props: { earlier: Revision[]; picked: string; onPick: (id: string) => void }) {
  return (
    <ol className="dp-timeline" aria-label={t('revisions')}>
      <li>
        <div>
          <strong>{t('current')}</strong>
        </div>
      </li>
      {props.earlier.map(({ id, number, date, title }) => (
        <li key={id}>
          <button
            type="button"
            title={title}
            aria-pressed={id === props.picked}
            onClick={() => props.onPick(id)}
          >
            <strong>{t('revision', { number })}</strong>
            <When date={date} />
          </button>
        </li>
      ))}
    </ol>
  );
}

function Hold({
  ready,
  holding,
  onChange,
}: {
  ready: boolean;
  holding: boolean;
  onChange: (on: boolean) => void;
}) {
  const release = () => onChange(false);
  return (
    <Button
      size="sm"
      variant={holding ? 'primary' : 'outline'}
      className="dp-hold"
      disabled={!ready}
      aria-pressed={holding}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        onChange(true);
      }}
      onLostPointerCapture={release}
      onKeyDown={({ key }) => (key === ' ' || key === 'Enter') && onChange(true)}
      onKeyUp={release}
      onBlur={release}
    >
      {t('hold')}
    </Button>
  );
}
