import { useEffect, useState } from 'react';
import { changes } from './activity.ts';
import { call, Failure, type Input, type Output, type Tool } from './door.ts';
import { useStore } from './store.ts';

export interface Query<T> {
  value?: T;
  error?: Failure;
  retry: () => void;
}

interface Options<T> {
  workspace?: string;
  /** Reads again after any change. */
  live?: boolean;
  /** Milliseconds until the next read, if there should be one. */
  again?: (value: T) => number | false;
}

/** Reads from the component; with no `args`, does nothing. The last value stays while it reads again. */
export function useQuery<Name extends Tool>(
  tool: Name,
  args: Input<Name> | undefined,
  { workspace, live, again }: Options<Output<Name>> = {},
): Query<Output<Name>> {
  const key = args && JSON.stringify([tool, args, workspace]);
  const change = useStore(changes) * Number(live === true);
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ key?: string; value?: Output<Name>; error?: Failure }>({});
  const retry = () => setAttempt((count) => count + 1);

  useEffect(() => {
    if (!args) return undefined;
    let wanted = true;
    let timer: number | undefined;
    const schedule = (ms: number) =>
      (timer = setTimeout(() => (document.hidden ? schedule(ms) : retry()), ms));
    call(tool, args, { workspace }).then(
      (value) => {
        if (!wanted) return;
        setResult({ key, value });
        const ms = again?.(value);
        if (ms) schedule(ms);
      },
      (thrown: unknown) => wanted && setResult({ key, error: Failure.from(thrown) }),
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key, change, attempt]);

  return result.key === key ? { ...result, retry } : { retry };
}
