import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Question } from '../protocol.ts';
import { noteChange } from './activity.ts';
import { call, Failure, type Input, type Listener, type Output, type Tool } from './door.ts';
import { t } from './language.ts';
import { Dialog } from './parts/dialog.tsx';
import { Busy, Problem } from './parts/states.tsx';

/** The words around the component's plan. Whether there is one to show is the component's decision. */
export interface Confirmation {
  title: string;
  verb: string;
  danger?: boolean;
}

type Work<T> = (listener: Listener) => Promise<T>;

export interface Action {
  /** No value if it failed or was declined, or if the same is already under way. */
  run<Name extends Tool>(
    tool: Name,
    args: Input<Name>,
    confirm?: Confirmation,
  ): Promise<Output<Name> | undefined>;
  /** For a request that is no tool call. Two with one `key` are the same. */
  enqueue<T>(key: string, work: Work<T>): Promise<T | undefined>;
  busy: boolean;
  error: Failure | undefined;
  /** Its progress, its question or its failure. */
  status: ReactNode;
}

type Asking = Question & { confirm: Confirmation | undefined; answer: (allowed: boolean) => void };

/** Does what a person asks for, in order. A double click counts once. */
export function useAction(workspace?: string): Action {
  const [progress, setProgress] = useState<string>();
  const [error, setError] = useState<Failure>();
  const [asking, setAsking] = useState<Asking>();
  const state = useRef({ queue: new Map<string, Promise<unknown>>(), gone: false, refuse: () => {} }).current;

  useEffect(() => {
    state.gone = false;
    const leave = () => state.refuse();
    addEventListener('pagehide', leave);
    return () => {
      removeEventListener('pagehide', leave);
      state.gone = true;
      leave();
    };
  }, [state]);

  async function enqueue<T>(key: string, work: Work<T>, confirm?: Confirmation) {
    if (state.queue.has(key)) return undefined;
    setError(undefined);
    const result = Promise.all(state.queue.values()).then(() => perform(work, confirm));
    state.queue.set(key, result);
    return result.finally(() => state.queue.delete(key));
  }

  async function perform<T>(work: Work<T>, confirm?: Confirmation) {
    let declined = false;
    const ask = async (question: Question) => {
      const { promise, resolve } = Promise.withResolvers<boolean>();
      state.refuse = () => resolve(false);
      setAsking({ ...question, confirm, answer: resolve });
      declined = state.gone || !(await promise);
      setAsking(undefined);
      return !declined;
    };
    setProgress(t('working'));
    try {
      return await work({ ask, progress: setProgress });
    } catch (thrown) {
      if (!declined) setError(Failure.from(thrown));
      return undefined;
    } finally {
      setProgress(undefined);
      noteChange();
    }
  }

  return {
    run: (tool, args, confirm) =>
      enqueue(
        JSON.stringify([tool, args]),
        (listener) => call(tool, args, { ...listener, workspace }),
        confirm,
      ),
    enqueue,
    busy: progress !== undefined,
    error,
    status: (
      <>
        {progress && !asking && <Busy>{progress}</Busy>}
        {error && <Problem error={error} onDismiss={() => setError(undefined)} />}
        {asking && <Plan key={asking.question} {...asking} />}
      </>
    ),
  };
}

function Plan({ question, personOnly, confirm, answer }: Asking) {
  const { title, verb, danger } =
    confirm && !personOnly ? confirm : { title: t('checkFirst'), verb: t('goAhead'), danger: personOnly };
  return (
    <Dialog title={title} onClose={() => answer(false)}>
      <div className="dp-plan" tabIndex={0} lang="en">
        {question.split('\n').map((line, index) => (
          <p key={index}>{line}</p>
        ))}
      </div>
      <footer>
        <Button variant="outline" data-autofocus onClick={() => answer(false)}>
          {t('cancel')}
        </Button>
        <Button variant="primary" className={danger ? 'dp-danger' : undefined} onClick={() => answer(true)}>
          {verb}
        </Button>
      </footer>
    </Dialog>
  );
}
