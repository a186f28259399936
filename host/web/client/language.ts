import type { Dispose, Locale } from './dsh.ts';
import { Store } from './store.ts';
import { STRINGS } from './strings.ts';

export type Phrase = keyof typeof STRINGS;

const NAMESPACE = 'dsh-pages';
const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;
const WEEK_SECONDS = 7 * 86_400;

export const language = new Store('en');
let translate: ReturnType<Locale['bind']>;

export function speak(locale: Locale): Dispose {
  const dictionary = (column: 0 | 1) =>
    Object.fromEntries(Object.entries(STRINGS).map(([phrase, texts]) => [phrase, texts[column]]));
  const follow = () => language.set(locale.getSnapshot().active);
  const undo = [
    locale.register(NAMESPACE, 'en', dictionary(0)),
    locale.register(NAMESPACE, 'zh', dictionary(1)),
    locale.subscribe(follow),
  ];
  translate = locale.bind(NAMESPACE);
  follow();
  return () => undo.forEach((dispose) => dispose());
}

export function t(phrase: Phrase, values?: Record<string, unknown>): string {
  return translate(phrase, values);
}

/** "5 minutes ago" within a week, and the date after that. */
export function ago(date: Date): string {
  const seconds = (Date.now() - date.getTime()) / 1000;
  if (!(seconds < WEEK_SECONDS)) return date.toLocaleDateString(language.get(), { dateStyle: 'medium' });
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? [];
  if (!unit) return t('justNow');
  return new Intl.RelativeTimeFormat(language.get()).format(-Math.floor(seconds / size), unit);
}
