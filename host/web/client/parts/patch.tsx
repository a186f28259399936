import { useMemo, useState } from 'react';
import { t } from '../language.ts';

/** Unchanged lines kept on each side of a change. */
const CONTEXT = 3;
const LINES_AT_ONCE = 1500;
/** A data URL can make one line megabytes long. */
const LONGEST_LINE = 2000;

interface Line {
  kind: 'same' | 'added' | 'removed' | 'note';
  text: string;
  old?: number;
  now?: number;
}

/** A unified diff, with long unchanged stretches folded. */
export function Patch({ patch }: { patch: string }) {
  const lines = useMemo(() => parse(patch), [patch]);
  const [opened, setOpened] = useState<number[]>([]);
  const [limit, setLimit] = useState(LINES_AT_ONCE);
  const rows = useMemo(() => fold(lines, opened), [lines, opened]);

  return (
    <div className="dp-patch dp-scroll" tabIndex={0} role="group" aria-label={t('differences')}>
      {rows.slice(0, limit).map((row, index) =>
        'hidden' in row ? (
          <button key={index} type="button" onClick={() => setOpened([...opened, row.start])}>
            {t('unchangedLines', { count: row.hidden })}
          </button>
        ) : (
          <div key={index} className={`dp-${row.kind}`}>
            <span>{row.old}</span>
            <span>{row.now}</span>
            <code>{row.text.length > LONGEST_LINE ? `${row.text.slice(0, LONGEST_LINE)}…` : row.text}</code>
          </div>
        ),
      )}
      {rows.length > limit && (
        <button type="button" onClick={() => setLimit(limit + LINES_AT_ONCE)}>
          {t('showMore')}
        </button>
      )}
    </div>
  );
}

function parse(patch: string): Line[] {
  const lines: Line[] = [];
  let [old, now, inHunk] = [0, 0, false];
  for (const text of patch.split('\n')) {
    const hunk = /^@@+ -(\d+).*? \+(\d+)/.exec(text);
    if (hunk) {
      [old, now, inHunk] = [Number(hunk[1]), Number(hunk[2]), true];
      if (now > 1) lines.push({ kind: 'note', text });
    } else if (text.startsWith('diff ')) inHunk = false;
    else if (!inHunk) {
      if (!/^(index |--- |\+\+\+ |$)/.test(text)) lines.push({ kind: 'note', text });
    } else if (text.startsWith('+')) lines.push({ kind: 'added', text, now: now++ });
    else if (text.startsWith('-')) lines.push({ kind: 'removed', text, old: old++ });
    else if (text.startsWith(' ')) lines.push({ kind: 'same', text, old: old++, now: now++ });
    else if (text) lines.push({ kind: 'note', text });
  }
  return lines;
}

function fold(lines: Line[], opened: number[]): (Line | { start: number; hidden: number })[] {
  const rows = [];
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    while (lines[start]?.kind === 'same' && lines[end]?.kind === 'same') end++;
    const from = start === 0 ? start : start + CONTEXT;
    const to = end === lines.length ? end : end - CONTEXT;
    const folds = to - from > 1 && !opened.includes(start);
    rows.push(
      folds
        ? [...lines.slice(start, from), { start, hidden: to - from }, ...lines.slice(to, end)]
        : lines.slice(start, end),
    );
  }
  return rows.flat();
}
