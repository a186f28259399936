import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { useState } from 'react';
import { type Action, useAction } from '../action.tsx';
import { useWatch } from '../activity.ts';
import type { Output } from '../door.ts';
import type { ShellProps } from '../dsh.ts';
import { t } from '../language.ts';
import { Choice } from '../parts/choice.tsx';
import { Icon } from '../parts/icon.tsx';
import { Empty, Loaded, Notes } from '../parts/states.tsx';
import { useQuery } from '../query.ts';
import { Branches } from './branches.tsx';
import { Changes } from './changes.tsx';
import { Log } from './log.tsx';
import { Pulls } from './pulls.tsx';

const TABS = ['changes', 'branches', 'history', 'pullRequests'] as const;
/** Editors and shells change the working tree too. */
const STATUS_MS = 4000;

export type Done = Output<'git_commit'>;

/** What every tab works with. */
export interface Repository {
  workspace: string;
  status: Output<'git_status'>;
  run: Action['run'];
  /** Shows what a change came to, and tells whether it was made. */
  report: (change: Promise<Done | undefined>) => Promise<boolean>;
}

/** Follows the open conversation's folder, until the person picks another workspace. */
export function GitPanel({ useSessions, useWorkspaces }: ShellProps) {
  const folder = useSessions(
    ({ current, byId }) =>
      (current ? byId[current] : Object.values(byId).find((each) => each.retainedBy?.mainView))?.cwd,
  );
  const workspaces = useWorkspaces(({ items }) => items);
  const [picked, setPicked] = useState<string>();
  const workspace = picked ?? folder ?? workspaces[0]?.path;
  if (!workspace) return <Empty icon="branch" title={t('noWorkspace')} />;

  const picker = (
    <select aria-label={t('workspace')} value={workspace} onChange={(event) => setPicked(event.target.value)}>
      {folder && !workspaces.some(({ path }) => path === folder) && <option>{folder}</option>}
      {workspaces.map(({ path, title }) => (
        <option key={path} value={path}>
          {title}
        </option>
      ))}
    </select>
  );
  return <Workbench workspace={workspace} picker={picker} />;
}

function Workbench({ workspace, picker }: { workspace: string; picker: JSX.Element }) {
  useWatch();
  const query = useQuery('git_status', {}, { workspace, live: true, again: () => STATUS_MS });
  const { run, status: progress, busy } = useAction(workspace);
  const [tab, setTab] = useState<(typeof TABS)[number]>('changes');
  const [done, setDone] = useState<Done & { workspace: string }>();
  const Tab = { changes: Changes, branches: Branches, history: Log, pullRequests: Pulls }[tab];
  const head = query.value;

  async function report(change: Promise<Done | undefined>) {
    setDone(undefined);
    const result = await change;
    setDone(result && { ...result, workspace });
    return result !== undefined;
  }

  const sync = (action: 'fetch' | 'pull' | 'push', count?: number) => (
    <Button
      size="sm"
      variant="outline"
      onClick={() =>
        report(
          run(
            'git_sync',
            { action },
            action === 'push' ? { title: t('pushThis'), verb: t('push') } : undefined,
          ),
        )
      }
    >
      {t(action)}
      {Boolean(count) && <span className="dp-count">{count}</span>}
    </Button>
  );
  const outcome = done?.workspace === workspace && !busy ? done : undefined;

  return (
    <div className="dp-column">
      <div className="dp-bar">
        {picker}
        {head && (
          <>
            <span className="dp-stage dp-clip">
              <Icon name="branch" />
              <strong className="dp-clip">{head.branch ?? head.commit?.slice(0, 8)}</strong>
            </span>
            {head.inProgress && (
              <span className="dp-tag dp-private">{t('inProgress', { what: head.inProgress })}</span>
            )}
            <span className="dp-grow" />
            {sync('fetch')}
            {sync('pull', head.behind)}
            {sync('push', head.ahead)}
          </>
        )}
      </div>
      <Loaded query={query}>
        {(status) => (
          <>
            <Choice label="Git" options={TABS} value={tab} onChange={setTab} />
            <Tab key={workspace} workspace={workspace} status={status} run={run} report={report} />
            <Notes notes={[...status.notes, ...(outcome?.notes ?? [])]} />
          </>
        )}
      </Loaded>
      <div className="dp-foot">
        {progress}
        <p className="dp-quiet" role="status">
          {outcome?.summary}
        </p>
      </div>
    </div>
  );
}
