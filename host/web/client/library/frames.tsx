import { type MutableRefObject, useEffect, useMemo, useRef, useState } from 'react';
import type { Output } from '../door.ts';
import { t } from '../language.ts';
import { Icon, IconButton } from '../parts/icon.tsx';
import { Link } from '../parts/link.tsx';
import { type FromFrame, seal, type ToFrame } from './sealed.ts';
import { useTheme } from './theme.ts';

type Page = Output<'revision_view'>;

/** The current revision and, in the same place while `holding`, an older one. */
export function Frames({
  current,
  older,
  holding,
}: {
  current: Page;
  older: Page | undefined;
  holding: boolean;
}) {
  const scroll = useRef<[number, number]>([0, 0]);
  const [link, setLink] = useState<string>();
  const showsOlder = holding && older !== undefined;
  return (
    <>
      <div className="dp-stack">
        <Frame
          page={current}
          title={t('preview')}
          shown={!showsOlder}
          leads
          scroll={scroll}
          onLink={setLink}
        />
        {older && <Frame page={older} title={t('olderRevision')} shown={showsOlder} scroll={scroll} />}
      </div>
      {link && (
        <div className="dp-notice" role="status">
          <Icon name="open" />
          <div className="dp-clip">
            {t('linksTo')} <Link url={link}>{link}</Link>
          </div>
          <IconButton icon="close" label={t('dismiss')} onClick={() => setLink(undefined)} />
        </div>
      )}
    </>
  );
}

interface FrameProps {
  page: Page;
  title: string;
  shown: boolean;
  /** Whether it sets the scroll position, or follows it. */
  leads?: boolean;
  scroll: MutableRefObject<[number, number]>;
  onLink?: (url: string) => void;
}

function Frame({ page, title, shown, leads, scroll, onLink }: FrameProps) {
  const ref = useRef<HTMLIFrameElement>(null);
  const { dark, tokens } = useTheme();
  const theme = { ...tokens, ...(page.palette as Record<string, string>) };
  // A new theme is sent as a message, so that the page keeps its state.
  const sealed = useMemo(() => seal(page.html, title, theme), [page.html]);
  const artifact = () => (ref.current?.contentWindow?.length ? ref.current.contentWindow[0] : undefined);
  const tell = (message: ToFrame) => artifact()?.postMessage(message, '*');

  useEffect(() => {
    tell({ theme });
    if (!leads) tell({ scroll: scroll.current });
    const listen = ({ source, data }: MessageEvent<FromFrame>) => {
      if (!data || source !== artifact()) return;
      if (data.ready) [{ theme }, { scroll: scroll.current }].forEach(tell);
      if (leads && Array.isArray(data.scroll))
        scroll.current = [Number(data.scroll[0]), Number(data.scroll[1])];
      if (typeof data.link === 'string') onLink?.(data.link);
    };
    addEventListener('message', listen);
    return () => removeEventListener('message', listen);
  });

  return (
    <iframe
      ref={ref}
      title={title}
      sandbox="allow-scripts"
      referrerPolicy="no-referrer"
      srcDoc={sealed}
      style={{ colorScheme: dark ? 'dark' : 'light', visibility: shown ? undefined : 'hidden' }}
    />
  );
}
