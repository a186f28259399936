import { type KeyboardEvent, memo, type ReactNode, useLayoutEffect, useRef, useState } from 'react';

/** Rows drawn beyond each edge, so that Tab always has a next row to move to. */
const MARGIN = 6;

interface Props<Item> {
  label: string;
  items: readonly Item[];
  rowHeight: number;
  keyOf: (item: Item) => string;
  children: (item: Item) => ReactNode;
}

/** Draws only the rows that are in view. The arrow keys move between rows. */
export function LongList<Item>({ label, items, rowHeight, keyOf, children }: Props<Item>) {
  const ref = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [fits, setFits] = useState(0);

  useLayoutEffect(() => {
    const measure = () => setFits(Math.ceil(innerHeight / rowHeight));
    measure();
    addEventListener('resize', measure);
    return () => removeEventListener('resize', measure);
  }, [rowHeight]);

  const first = Math.max(0, Math.min(top, items.length - fits) - MARGIN);
  return (
    <div
      ref={ref}
      className="dp-scroll"
      onScroll={() => setTop(Math.floor((ref.current?.scrollTop ?? 0) / rowHeight))}
    >
      <ul aria-label={label} style={{ height: items.length * rowHeight, paddingTop: first * rowHeight }}>
        {items.slice(first, first + fits + 2 * MARGIN).map((item, index) => (
          <li
            key={keyOf(item)}
            style={{ height: rowHeight }}
            aria-setsize={items.length}
            aria-posinset={first + index + 1}
            onKeyDown={step}
          >
            <Drawn item={item} draw={children as (item: unknown) => ReactNode} />
          </li>
        ))}
      </ul>
    </div>
  );
}

/** Scrolling draws only the rows that it brings in. */
const Drawn = memo(({ item, draw }: { item: unknown; draw: (item: unknown) => ReactNode }) => (
  <>{draw(item)}</>
));

function step(event: KeyboardEvent<HTMLElement>): void {
  const { nextElementSibling, previousElementSibling } = event.currentTarget;
  const row = { ArrowDown: nextElementSibling, ArrowUp: previousElementSibling }[event.key];
  if (!row) return;
  event.preventDefault();
  row.querySelector<HTMLElement>('a, button')?.focus();
}
