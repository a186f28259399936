import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { t } from '../language.ts';
import { IconButton } from './icon.tsx';

interface Props {
  title: string;
  /** As large as DSH's settings, and more. */
  large?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** The browser's own dialog, as DSH's modal does not keep the keyboard inside it. */
export function Dialog({ title, large, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const heading = useId();

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('[data-autofocus]')?.focus();
    // Closing it gives the focus back to what opened it.
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className={large ? 'dp dp-dialog dp-large' : 'dp dp-dialog'}
      aria-labelledby={heading}
      onCancel={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onClose();
      }}
      // DSH would close its own dialog, below this one.
      onKeyDown={(event) => event.key === 'Escape' && event.stopPropagation()}
      onMouseDown={(event) => event.target === ref.current && onClose()}
    >
      <div>
        <header>
          <h2 id={heading}>{title}</h2>
          <IconButton icon="close" label={t('close')} onClick={onClose} />
        </header>
        {children}
      </div>
    </dialog>
  );
}
