/** DSH folds a finished turn's calls out of sight, so what they made is shown again under the answer. */
import { Fragment, type ReactNode, useSyncExternalStore } from 'react';
import { activity } from './activity.ts';
import { CARDS, type Meta } from './cards.tsx';
import type { SlotProps, ToolBlock } from './dsh.ts';
import { useStore } from './store.ts';

const ACTIVATION = 'html.run activation';

export function TurnResults({ turn, useChat }: SlotProps['conversation.chat.turnTail']) {
  const source = useChat(({ nodes }) => nodes.turnDataSource(turn.turn, 'tool-call'));
  const calls = useSyncExternalStore(
    (listener) => source.subscribe(listener),
    () => source.getSnapshot(),
  );
  const results = latestResults(
    calls.flatMap(({ root }) => withSubCalls(root)),
    useStore(activity).rows,
  );
  if (results.size === 0) return null;
  return (
    <div className="dp dp-results">
      {Array.from(results, ([subject, result]) => (
        <Fragment key={subject}>{result}</Fragment>
      ))}
    </div>
  );
}

function withSubCalls(block: ToolBlock): ToolBlock[] {
  return [block, ...(block.subCalls ?? []).flatMap(withSubCalls)];
}

/** One result for each page or draft, as the turn left it. */
function latestResults(calls: ToolBlock[], rows: string[]): Map<string, ReactNode> {
  const results = new Map<string, ReactNode>();
  for (const call of calls) {
    const { id, url, name, command, deleted } = (call.meta ?? {}) as Meta;
    // While html.run waits to be activated, each of its results has the link. One without it ends the wait.
    if (call.name === 'htmlrun' && !call.isError) results.delete(ACTIVATION);
    const result = CARDS.find(({ tool, row }) => tool === call.name && rows.includes(row))?.result(call);
    if (result) results.set(id ?? url ?? name ?? ACTIVATION, result);
    else if (call.name === 'artifact_delete') results.delete(String(deleted));
    else if (call.name === 'artifact' && command === 'delete') results.delete(String(name));
  }
  return results;
}
