import { writeClipboard } from '@deepseek-ai/dsh-client-ui-primitives';
import { type ReactNode, useEffect, useState } from 'react';
import { t } from '../language.ts';
import { useQuery } from '../query.ts';
import { Dialog } from './dialog.tsx';
import { IconButton } from './icon.tsx';
import { Loaded } from './states.tsx';

const COPIED_MS = 1500;

/** An address that is not a web address stays text. */
export function Link({ url, children, ...rest }: { url: string; children?: ReactNode; className?: string }) {
  return (
    <a href={/^https?:\/\//i.test(url) ? url : undefined} target="_blank" rel="noreferrer" {...rest}>
      {children ?? bare(url)}
    </a>
  );
}

/** Leaves out a private link's key, which should not be read off a shared screen. */
function bare(url: string): string {
  return url.replace(/^https?:\/\//, '').replace(/#.+/, '#…');
}

export function Share({ url }: { url: string }) {
  const [copied, setCopied] = useState(false);
  const [showsCode, setShowsCode] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), COPIED_MS) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);

  return (
    <>
      <IconButton
        icon={copied ? 'check' : 'copy'}
        label={t(copied ? 'copied' : 'copyLink')}
        onClick={async () => setCopied(await writeClipboard(url))}
      />
      <IconButton icon="qr" label={t('qrCode')} onClick={() => setShowsCode(true)} />
      {showsCode && (
        <Dialog title={t('scanToOpen')} onClose={() => setShowsCode(false)}>
          <QrCode url={url} />
        </Dialog>
      )}
    </>
  );
}

export function QrCode({ url }: { url: string }) {
  return (
    <div className="dp-qr">
      <Loaded query={useQuery('qr', { url })}>
        {({ svg }) => <img src={`data:image/svg+xml,${encodeURIComponent(svg)}`} alt={t('qrCode')} />}
      </Loaded>
      <Link url={url} />
    </div>
  );
}
