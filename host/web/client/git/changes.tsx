import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { type FormEvent, useRef, useState } from 'react';
import { t } from '../language.ts';
import { Choice } from '../parts/choice.tsx';
import { IconButton } from '../parts/icon.tsx';
import { Patch } from '../parts/patch.tsx';
import { Empty, Loaded, Notes } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import { Editor } from './editor.tsx';
import type { Done, Repository } from './panel.tsx';
import { useUnsaved } from './unsaved.ts';

const GROUPS = ['conflicted', 'staged', 'unstaged', 'untracked'] as const;
const FILES_AT_ONCE = 200;
const DIFF_MS = 4000;

type Group = (typeof GROUPS)[number];
type File = Repository['status'][Group][number];

/** A rename is two paths to git. */
const pathsOf = ({ path, from }: File) => (from ? [from, path] : [path]);

export function Changes(repository: Repository) {
  const { workspace, status, run, report } = repository;
  const [picked, setPicked] = useState<{ group?: Group; path: string }>();
  const [mode, setMode] = useState<'differences' | 'edit'>('differences');
  const [limit, setLimit] = useState(FILES_AT_ONCE);
  const list = useRef<HTMLDivElement>(null);

  // The view stays with a file as it moves between groups.
  const changed = GROUPS.flatMap((group) => status[group].map((file) => ({ group, file })));
  const same = changed.filter(({ file }) => file.path === picked?.path);
  const shown =
    same.find(({ group }) => group === picked?.group) ?? same[0] ?? (picked ? undefined : changed[0]);
  const path = shown?.file.path ?? picked?.path;

  function follow(started: Promise<Done | undefined>) {
    // The button is about to go, and the focus must not go with it.
    list.current?.focus();
    void report(started);
  }

  function change(action: 'stage' | 'unstage' | 'restore', file: File) {
    const confirm =
      action === 'restore' ? { title: t('discardThis'), verb: t('discard'), danger: true } : undefined;
    follow(run('git_stage', { action, paths: pathsOf(file) }, confirm));
  }

  const changeAll = (group: Group) =>
    follow(
      group === 'staged'
        ? run('git_stage', { action: 'unstage', paths: ['.'] })
        : run('git_stage_group', { group }),
    );

  function open(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const typed = String(new FormData(event.currentTarget).get('path')).trim();
    if (!typed) return;
    setPicked({ path: typed });
    setMode('edit');
  }

  const section = (group: Group) => {
    const action = group === 'staged' ? 'unstage' : 'stage';
    const files = status[group];
    return (
      <section key={group} aria-label={t(group)}>
        <div className="dp-line">
          <h3>{t(group)}</h3>
          <span className="dp-count">{files.length}</span>
          <span className="dp-grow" />
          <Button size="sm" onClick={() => changeAll(group)}>
            {t(`${action}All`)}
          </Button>
        </div>
        <ul>
          {files.slice(0, limit).map((file) => (
            <li key={file.path} className="dp-item">
              <button
                type="button"
                title={file.path}
                aria-current={shown?.file === file}
                onClick={() => setPicked({ group, path: file.path })}
              >
                <span className="dp-letter" data-change={file.change} role="img" aria-label={file.change}>
                  {group === 'conflicted' ? '!' : file.change.charAt(0).toUpperCase()}
                </span>
                <span className="dp-clip">{file.path}</span>
              </button>
              {group === 'unstaged' && (
                <IconButton
                  icon="undo"
                  label={`${t('discard')} ${file.path}`}
                  onClick={() => change('restore', file)}
                />
              )}
              <IconButton
                icon={action === 'stage' ? 'plus' : 'minus'}
                label={`${t(action)} ${file.path}`}
                onClick={() => change(action, file)}
              />
            </li>
          ))}
        </ul>
        {files.length > limit && (
          <Button size="sm" onClick={() => setLimit(limit + FILES_AT_ONCE)}>
            {t('showMore')}
          </Button>
        )}
      </section>
    );
  };

  return (
    <div className="dp-split">
      <div className="dp-column">
        <div ref={list} className="dp-scroll" tabIndex={-1}>
          {GROUPS.filter((group) => status[group].length > 0).map(section)}
          {changed.length === 0 && <Empty icon="check" title={t('clean')} />}
        </div>
        <form onSubmit={open}>
          <input name="path" className="dp-input" aria-label={t('openFile')} placeholder={t('openFile')} />
        </form>
        <Commit {...repository} />
      </div>
      <div className="dp-column">
        {path === undefined ? (
          <Empty icon="edit" title={t('pickFile')} />
        ) : (
          <>
            <div className="dp-line">
              <h3 className="dp-grow dp-clip">{path}</h3>
              <Choice
                label={path}
                options={['differences', 'edit']}
                value={mode}
                onChange={(next) => {
                  setPicked({ group: shown?.group, path });
                  setMode(next);
                }}
              />
            </div>
            {mode === 'edit' ? (
              <Editor key={path} workspace={workspace} path={path} />
            ) : (
              <Diff
                workspace={workspace}
                staged={shown?.group === 'staged'}
                paths={shown ? pathsOf(shown.file) : [path]}
              />
            )}
          </>
        )}
      </div>
    </div>
  );
}

function Diff({ workspace, staged, paths }: { workspace: string; staged: boolean; paths: string[] }) {
  const diff = useQuery('git_diff', { staged, paths }, { workspace, live: true, again: () => DIFF_MS });
  return (
    <div className="dp-column dp-sheet">
      <Loaded query={diff}>
        {({ patch, nextOffset, truncated }) => (
          <>
            {patch ? (
              <Patch key={String(paths)} patch={patch} />
            ) : (
              <Empty icon="check" title={t('noDifferences')} />
            )}
            {(truncated || nextOffset !== undefined) && <Notes notes={[t('diffCut')]} />}
          </>
        )}
      </Loaded>
    </div>
  );
}

function Commit({ workspace, status, run, report }: Repository) {
  const [message = '', setMessage] = useUnsaved<string>(workspace, 'message');
  const ready = message.trim() !== '' && (status.staged.length > 0 || status.inProgress === 'merge');

  async function commit(event: FormEvent) {
    event.preventDefault();
    const confirm = { title: t('commitThis'), verb: t('commit') };
    if (ready && (await report(run('git_commit', { message }, confirm)))) setMessage(undefined);
  }

  return (
    <form className="dp-form" onSubmit={commit}>
      <textarea
        className="dp-input"
        rows={3}
        aria-label={t('commitMessage')}
        placeholder={t('commitMessage')}
        value={message}
        onChange={(event) => setMessage(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && commit(event)}
      />
      <Button type="submit" variant="primary" disabled={!ready}>
        {t('commit')}
      </Button>
    </form>
  );
}
