/**
 * An artifact runs two frames deep. The outer frame holds only a policy, which the inner one
 * inherits. A page's own policy cannot stop it from navigating to an address; its parent's can.
 */

const POLICY = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'unsafe-eval' data: blob:",
  "style-src 'unsafe-inline' data:",
  ...['img', 'font', 'media', 'connect', 'frame'].map((kind) => `${kind}-src data: blob:`),
  "form-action 'none'",
  "base-uri 'none'",
].join('; ');

/** CSS custom property to value. */
export type Theme = Record<string, string>;

export type ToFrame = { theme: Theme } | { scroll: [number, number] };
/** The artifact can send anything, so none of this is trusted. */
export type FromFrame = { ready?: unknown; scroll?: unknown; link?: unknown } | null;

export function seal(html: string, title: string, theme: Theme): string {
  const json = JSON.stringify(theme).replaceAll('<', '\\u003c');
  // A page that does not use the theme keeps the browser's colours, which its own were chosen for.
  const ground = html.includes('--dsw-')
    ? '<style>:where(html){color-scheme:light dark;background:var(--dsw-alias-bg-base);color:var(--dsw-alias-label-primary)}</style>'
    : '';
  const inner = Object.assign(document.createElement('iframe'), {
    title,
    srcdoc: `<script>(${String(inside)})(${json})</script>${ground}${html}`,
  });
  return (
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">` +
    '<style>html{color-scheme:light dark}iframe{position:fixed;inset:0;width:100%;height:100%;border:0}</style>' +
    inner.outerHTML
  );
}

/** Runs in the artifact's frame, ahead of it, and so can use nothing from around it. */
function inside(first: Theme): void {
  const page = top;
  const tell = (message: FromFrame) => page?.postMessage(message, '*');
  const paint = (theme: Theme) => {
    for (const [name, value] of Object.entries(theme))
      document.documentElement.style.setProperty(name, value);
  };
  paint(first);
  // No policy covers WebRTC.
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(window, name);

  addEventListener('message', ({ source, data }: MessageEvent<ToFrame>) => {
    if (source !== page) return;
    if ('theme' in data) paint(data.theme);
    else scrollTo({ left: data.scroll[0], top: data.scroll[1], behavior: 'instant' });
  });
  addEventListener('scroll', () => tell({ scroll: [scrollX, scrollY] }));
  addEventListener('load', () => tell({ ready: true }));
  addEventListener('click', (event) => {
    const href = event.target instanceof Element && event.target.closest('a[href]')?.getAttribute('href');
    if (typeof href !== 'string' || event.defaultPrevented || /^(javascript|data|blob):/i.test(href)) return;
    event.preventDefault();
    // In such a frame, even a bare fragment would lead to the address of DSH's page.
    if (href.startsWith('#')) location.href = `about:srcdoc${href}`;
    else tell({ link: href });
  });
}
