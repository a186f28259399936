import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { type SyntheticEvent, useState } from 'react';
import { useAction } from '../action.tsx';
import type { Output } from '../door.ts';
import { t } from '../language.ts';
import { Loaded } from '../parts/states.tsx';
import { type Query, useQuery } from '../query.ts';
import { useUnsaved } from './unsaved.ts';

type TextFile = Output<'git_file_read'>;

export function Editor({ workspace, path }: { workspace: string; path: string }) {
  const read = useQuery('git_file_read', { path }, { workspace, live: true });
  const action = useAction(workspace);
  // An edit keeps the digest of what it started from, so that a later read cannot hide a change from the save.
  const [edit, setEdit] = useUnsaved<TextFile>(workspace, 'file', path);
  const [saved, setSaved] = useState<{ file: TextFile; over: TextFile | undefined }>();
  const stored = saved && saved.over === read.value ? saved.file : read.value;
  const query: Query<TextFile> = edit || stored ? { value: edit ?? stored, retry: read.retry } : read;

  async function save(event: SyntheticEvent) {
    event.preventDefault();
    const file = edit && (await action.run('git_file_save', { path, text: edit.text, sha256: edit.sha256 }));
    if (!file) return;
    setSaved({ file, over: read.value });
    setEdit(undefined);
  }

  return (
    <Loaded query={query}>
      {(file) => (
        <form className="dp-column" onSubmit={save}>
          <textarea
            className="dp-input dp-editor"
            aria-label={t('contentsOf', { path })}
            spellCheck={false}
            wrap="off"
            readOnly={action.busy}
            value={file.text}
            onChange={(event) => setEdit({ ...file, text: event.target.value })}
            onKeyDown={(event) => event.key === 's' && (event.ctrlKey || event.metaKey) && save(event)}
          />
          {action.status}
          <div className="dp-line">
            <span className="dp-grow dp-quiet" role="status">
              {edit ? t('unsaved') : saved && t('saved')}
            </span>
            <Button size="sm" variant="outline" disabled={!edit} onClick={() => setEdit(undefined)}>
              {t('dropEdits')}
            </Button>
            <Button type="submit" size="sm" variant="primary" disabled={!edit}>
              {t('save')}
            </Button>
          </div>
        </form>
      )}
    </Loaded>
  );
}
