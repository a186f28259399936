import { useEffect, useState } from 'react';
import type { Theme } from './sealed.ts';

const TOKEN = /--dsw-(alias|font-family)[\w-]*/g;

/** The theme as it is on screen, whichever plugin set it. */
export function useTheme(): { dark: boolean; tokens: Theme } {
  const [theme, setTheme] = useState(read);
  useEffect(() => {
    const observer = new MutationObserver(() => setTheme(read()));
    observer.observe(document.body, { attributes: true });
    observer.observe(document.documentElement, { attributes: true });
    observer.observe(document.head, { childList: true });
    return () => observer.disconnect();
  }, []);
  return theme;
}

function read() {
  const sheets = [...document.querySelectorAll('style')].map((style) => style.textContent);
  const names = new Set([...sheets, document.body.style.cssText].join().match(TOKEN));
  const style = getComputedStyle(document.body);
  const tokens = [...names].map((name) => [name, style.getPropertyValue(name)] as const);
  return {
    dark: document.body.hasAttribute('data-ds-dark-theme'),
    tokens: Object.fromEntries(tokens.filter(([, value]) => value)),
  };
}
