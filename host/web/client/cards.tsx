/** What a publishing tool's call looks like in the conversation. */
import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { type ReactNode, useState } from 'react';
import { activity, ROWS, useWatch } from './activity.ts';
import type { SlotProps, ToolBlock } from './dsh.ts';
import { type Phrase, t } from './language.ts';
import { Viewer } from './library/viewer.tsx';
import { Dialog } from './parts/dialog.tsx';
import { Icon, type IconName } from './parts/icon.tsx';
import { QrCode } from './parts/link.tsx';
import { type Publication, Published } from './parts/published.tsx';
import { Busy } from './parts/states.tsx';
import { useStore } from './store.ts';

/** An older card is history: opening a long conversation must not send a request for each. */
const FRESH_MS = 10 * 60_000;

type Props = SlotProps['tool.call.toolview'];
export type Meta = Partial<
  Publication & { dryRun: boolean; activateUrl: string; command: string; name: string; deleted: string }
>;

function card(
  row: string,
  tool: string,
  icon: IconName,
  name: Phrase,
  body?: (meta: Meta, fresh: boolean) => ReactNode,
) {
  function Card({ callId, block }: Props) {
    const running = block.kind !== 'tool-result';
    useWatch(running);
    const progress = useStore(activity).progress[callId];
    const text = block.content?.map((part) => part.text).join('\n') ?? '';
    const head = (
      <>
        <Icon name={block.isError ? 'warning' : icon} size={14} />
        <span>{t(name)}</span>
      </>
    );
    return (
      <div className="dp dp-call" data-tool={tool} data-failed={block.isError || undefined}>
        {running ? (
          <div className="dp-call-head">
            {head}
            <Busy>{progress ?? t('working')}</Busy>
          </div>
        ) : (
          <details open={block.isError}>
            <summary className="dp-call-head">
              {head}
              <span className="dp-clip">{block.isError ? t('failed') : text.split('\n', 1)[0]}</span>
            </summary>
            <pre tabIndex={0}>{text}</pre>
          </details>
        )}
        {result(block)}
      </div>
    );
  }
  /** What the call made, if it has finished and made anything. */
  function result(block: ToolBlock): ReactNode {
    const succeeded = block.kind === 'tool-result' && !block.isError;
    return succeeded && body?.(block.meta ?? {}, Date.now() - block.time < FRESH_MS);
  }
  return { row, tool, Card, result };
}

function link({ url, dryRun, activateUrl, ...page }: Meta, fresh: boolean): ReactNode {
  if (activateUrl) return fresh && <QrCode url={activateUrl} />;
  return url && !dryRun && <Published {...page} url={url} fresh={fresh} />;
}

function Draft({ name, title }: { name: string; title: string }) {
  const [open, setOpen] = useState(false);
  return (
    <div className="dp-card">
      <div className="dp-line">
        <span className="dp-tile">
          <Icon name="page" size={18} />
        </span>
        <div className="dp-row-text">
          <strong className="dp-clip">{title}</strong>
          <span className="dp-quiet dp-clip">{name}</span>
        </div>
        <Button size="sm" variant="outline" onClick={() => setOpen(true)}>
          {t('open')}
        </Button>
      </div>
      {open && (
        <Dialog large title={t('artifacts')} onClose={() => setOpen(false)}>
          <Viewer subject={{ destination: 'shelf', id: name, title }} />
        </Dialog>
      )}
    </div>
  );
}

export const CARDS = [
  card(ROWS.pages, 'artifact_publish', 'publish', 'publish', link),
  card(ROWS.pages, 'artifact_history', 'history', 'history', link),
  card(ROWS.pages, 'artifact_status', 'globe', 'pages'),
  card(ROWS.htmlrun, 'htmlrun', 'publish', 'htmlrun', link),
  card(ROWS.shelf, 'artifact', 'page', 'shelf', ({ command, name, title }) =>
    command === 'write' && name ? <Draft name={name} title={title ?? name} /> : null,
  ),
];
