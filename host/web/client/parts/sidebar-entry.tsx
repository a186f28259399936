import { type ReactNode, useState } from 'react';
import { Dialog } from './dialog.tsx';
import { Icon, type IconName } from './icon.tsx';

interface Props {
  icon: IconName;
  label: string;
  wide: boolean;
  children: ReactNode;
}

/** A button in the sidebar's footer, like DSH's own Settings, and the panel that it opens. */
export function SidebarEntry({ icon, label, wide, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={wide ? 'dp-entry' : 'dp-entry dp-rail'}
        aria-label={label}
        aria-haspopup="dialog"
        title={wide ? undefined : label}
        onClick={() => setOpen(true)}
      >
        <Icon name={icon} size={wide ? 16 : 18} />
        {wide && label}
      </button>
      {open && (
        <Dialog large title={label} onClose={() => setOpen(false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}
