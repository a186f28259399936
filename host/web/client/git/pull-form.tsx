import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import type { FormEvent } from 'react';
import { t } from '../language.ts';
import type { Repository } from './panel.tsx';
import { useUnsaved } from './unsaved.ts';

interface Fields {
  title: string;
  body: string;
  base: string;
  draft: boolean;
}

interface Props extends Repository {
  /** The pull request to edit. Without it, one is made from the current branch. */
  existing?: Fields & { number: number };
  onClose: (number: number | undefined) => void;
}

export function PullForm({ workspace, run, report, existing, onClose }: Props) {
  const number = existing?.number;
  const [edits, setEdits] = useUnsaved<Partial<Fields>>(workspace, 'pull', String(number));
  const fields = { title: '', body: '', base: '', draft: false, ...existing, ...edits };
  const bind = (name: 'title' | 'body' | 'base') => ({
    className: 'dp-input',
    'aria-label': t(`pull.${name}`),
    placeholder: t(`pull.${name}`),
    value: fields[name],
    onChange: (event: { target: { value: string } }) => setEdits({ ...edits, [name]: event.target.value }),
  });

  function close(shown: number | undefined) {
    setEdits(undefined);
    onClose(shown);
  }

  async function submit(event: FormEvent) {
    event.preventDefault();
    const given = { ...edits, base: edits?.base?.trim() || undefined };
    const change = existing
      ? run('github_pr', { action: 'edit', number, ...given })
      : run(
          'github_pr',
          { action: 'create', ...given },
          { title: t('createPullThis'), verb: t('createPull') },
        );
    if (await report(change)) close((await change)?.pullRequest?.number);
  }

  return (
    <form className="dp-form" onSubmit={submit}>
      <input {...bind('title')} autoFocus />
      <textarea {...bind('body')} rows={8} />
      <input {...bind('base')} />
      <div className="dp-line">
        <label className="dp-stage dp-grow">
          <input
            type="checkbox"
            role="switch"
            checked={fields.draft}
            onChange={(event) => setEdits({ ...edits, draft: event.target.checked })}
          />
          {t('draft')}
        </label>
        <Button size="sm" variant="outline" onClick={() => close(number)}>
          {t('cancel')}
        </Button>
        <Button type="submit" size="sm" variant="primary" disabled={!edits || !fields.title.trim()}>
          {t(existing ? 'save' : 'createPull')}
        </Button>
      </div>
    </form>
  );
}
