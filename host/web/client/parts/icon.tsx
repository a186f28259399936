import { Button } from '@deepseek-ai/dsh-client-ui-primitives';
import type { ButtonHTMLAttributes } from 'react';

const PATHS = {
  back: 'M10 3 5 8l5 5',
  branch:
    'M4.5 5v6m7-4.5c0 3-7 1.5-7 4.5m0-6a1.75 1.75 0 1 0 0-3.5 1.75 1.75 0 0 0 0 3.5m0 6a1.75 1.75 0 1 0 0 3.5 1.75 1.75 0 0 0 0-3.5m7-4.5a1.75 1.75 0 1 0 0-3.5 1.75 1.75 0 0 0 0 3.5',
  check: 'm3 8.5 3.3 3.3L13 4.5',
  close: 'm3.5 3.5 9 9m0-9-9 9',
  copy: 'M7 5.5h5.5A1.5 1.5 0 0 1 14 7v5.5a1.5 1.5 0 0 1-1.5 1.5H7a1.5 1.5 0 0 1-1.5-1.5V7A1.5 1.5 0 0 1 7 5.5M10.5 3A1.5 1.5 0 0 0 9 2H3.5A1.5 1.5 0 0 0 2 3.5V9a1.5 1.5 0 0 0 1 1.5',
  edit: 'm2.5 13.5.7-3.2 7.6-7.6a1.8 1.8 0 0 1 2.5 2.5l-7.6 7.6zM9.5 4l2.5 2.5',
  globe: 'M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13c-3.7 3.5-3.7 9.5 0 13 3.7-3.5 3.7-9.5 0-13M1.5 8h13',
  history: 'M2 8a6 6 0 1 0 1.8-4.3L2 5.5m0-3v3h3M8 5v3.3l2.2 1.3',
  lock: 'M4.5 7h7A1.5 1.5 0 0 1 13 8.5v4a1.5 1.5 0 0 1-1.5 1.5h-7A1.5 1.5 0 0 1 3 12.5v-4A1.5 1.5 0 0 1 4.5 7m.8 0V4.7a2.7 2.7 0 0 1 5.4 0V7',
  minus: 'M3 8h10',
  open: 'M4.5 11.5l7-7m-6 0h6v6',
  page: 'M9.5 1.5h-5a2 2 0 0 0-2 2v9a2 2 0 0 0 2 2h7a2 2 0 0 0 2-2v-7zm0 0v4h4m-8 3h5m-5 3h3',
  plus: 'M3 8h10M8 3v10',
  publish: 'M8 10V2M5 5l3-3 3 3M2.5 9.5V12a2 2 0 0 0 2 2h7a2 2 0 0 0 2-2V9.5',
  qr: 'M2 2h4.5v4.5H2zm7.5 0H14v4.5H9.5zM2 9.5h4.5V14H2zm7.5 0h2v2H14V14m-4.5 0h2M14 9.5h0',
  refresh: 'M14 8a6 6 0 1 1-1.8-4.3L14 5.5m0-3v3h-3',
  search: 'M7 2a5 5 0 1 0 0 10A5 5 0 0 0 7 2m3.7 8.7L14 14',
  trash: 'M2 4h12M6 4V2h4v2M3.5 4l.6 8.6A1.5 1.5 0 0 0 5.6 14h4.8a1.5 1.5 0 0 0 1.5-1.4l.6-8.6M6.5 7v4m3-4v4',
  undo: 'M5.5 2.5l-3 3 3 3m-3-3H10a3.75 3.75 0 0 1 0 7.5H6',
  warning: 'M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M8 5v3.5M8 11h0',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, size = 16 }: { name: IconName; size?: number }) {
  return (
    <svg
      width={size}
      height={size}
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth={1.3}
      strokeLinecap="round"
      strokeLinejoin="round"
      className="dp-icon"
      aria-hidden
    >
      <path d={PATHS[name]} />
    </svg>
  );
}

type IconButtonProps = ButtonHTMLAttributes<HTMLButtonElement> & { icon: IconName; label: string };

export function IconButton({ icon, label, ...rest }: IconButtonProps) {
  return (
    <Button size="sm" className="dp-icon-button" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </Button>
  );
}
