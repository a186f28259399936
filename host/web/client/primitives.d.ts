/** DSH supplies this module to the page. Only these parts are used: its icons' names differ between versions. */
declare module '@deepseek-ai/dsh-client-ui-primitives' {
  import type { ButtonHTMLAttributes, InputHTMLAttributes, ReactElement, ReactNode } from 'react';

  export function Button(
    props: ButtonHTMLAttributes<HTMLButtonElement> & {
      variant?: 'primary' | 'ghost' | 'outline';
      size?: 'md' | 'sm';
      icon?: ReactNode;
    },
  ): ReactElement;
  export function Input(props: InputHTMLAttributes<HTMLInputElement> & { icon?: ReactNode }): ReactElement;
  export function Pill(props: ButtonHTMLAttributes<HTMLButtonElement> & { active?: boolean }): ReactElement;
  export function StateDot(props: { state: 'done' | 'warning' | 'ongoing' | 'error' }): ReactElement;
  export function writeClipboard(text: string): Promise<boolean>;
}

/** The build puts the stylesheets here. */
declare const STYLES: string;
