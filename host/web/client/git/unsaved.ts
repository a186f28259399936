import { useReducer } from 'react';

const unsaved = new Map<string, unknown>();
const warn = (event: Event) => event.preventDefault();

/** What a person has typed and not yet saved. It outlives its panel, and the browser warns before it is lost. */
export function useUnsaved<T>(...place: string[]): [T | undefined, (value: T | undefined) => void] {
  const key = place.join('\0');
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  function keep(value: T | undefined) {
    if (value) unsaved.set(key, value);
    else unsaved.delete(key);
    if (unsaved.size > 0) addEventListener('beforeunload', warn);
    else removeEventListener('beforeunload', warn);
    redraw();
  }
  return [unsaved.get(key) as T | undefined, keep];
}
