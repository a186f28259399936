import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { useState } from 'react';
import { useAction } from '../action.tsx';
import { useHas } from '../activity.ts';
import { type Phrase, t } from '../language.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Icon, type IconName } from '../parts/icon.tsx';
import { Published, type Publication } from '../parts/published.tsx';

export function PublishButton({ onClick }: { onClick: () => void }) {
  const has = useHas();
  if (!has.pages && !has.htmlrun) return null;
  return (
    <Button size="sm" icon={<Icon name="publish" size={14} />} onClick={onClick}>
      {t('publish')}
    </Button>
  );
}

/** Asks where a draft should go, shows the component's plan, then the link. */
export function PublishDialog({ draft, onClose }: { draft: string; onClose: () => void }) {
  const has = useHas();
  const action = useAction();
  const [result, setResult] = useState<Publication>();
  const confirm = { title: t('publishThis'), verb: t('publish') };

  const toPages = async (isPrivate: boolean) =>
    setResult(await action.run('artifact_publish', { shelf: draft, private: isPrivate }, confirm));
  async function toHtmlRun() {
    const page = await action.run('htmlrun', { action: 'publish', shelf: draft }, confirm);
    if (page?.url) setResult({ ...page, url: page.url });
  }
  const option = (icon: IconName, name: Phrase, hint: Phrase, onClick: () => void) => (
    <button type="button" className="dp-option" onClick={onClick}>
      <span className="dp-tile">
        <Icon name={icon} size={18} />
      </span>
      <span>
        <strong>{t(name)}</strong>
        <span className="dp-quiet">{t(hint)}</span>
      </span>
    </button>
  );

  return (
    <Dialog title={t(result ? 'published' : 'publishDraft', { name: draft })} onClose={onClose}>
      {result ? (
        <>
          <Published {...result} fresh />
          <footer>
            <Button variant="primary" autoFocus onClick={onClose}>
              {t('done')}
            </Button>
          </footer>
        </>
      ) : (
        <div className="dp-options">
          {has.pages && option('globe', 'publicPage', 'publicPageHint', () => toPages(false))}
          {has.pages && option('lock', 'private', 'privateHint', () => toPages(true))}
          {has.htmlrun && option('open', 'htmlrun', 'htmlrunHint', toHtmlRun)}
        </div>
      )}
      {action.status}
    </Dialog>
  );
}
