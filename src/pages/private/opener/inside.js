// Runs first in the frame, and gives back what the sandbox takes from an ordinary page.
{
  const PRINT_WIDTH = 1000;
  const PRINT_SLACK = 1.1;

  // With no origin, touching storage throws, which would stop many an ordinary script.
  for (const name of ['localStorage', 'sessionStorage']) {
    /** @type {Map<string, string>} */
    const items = new Map();
    /** @type {Storage} */
    const value = {
      get length() {
        return items.size;
      },
      key: (index) => [...items.keys()][index] ?? null,
      getItem: (key) => items.get(key) ?? null,
      setItem: (key, item) => void items.set(key, String(item)),
      removeItem: (key) => void items.delete(key),
      clear: () => items.clear(),
    };
    Object.defineProperty(window, name, { value });
  }

  // Many sites refuse to load in a frame, so the outer window opens links to them.
  addEventListener('click', (event) => {
    const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement);
    if (event.defaultPrevented || !link || !/^(https?|mailto|tel):$/.test(link.protocol)) return;
    event.preventDefault();
    parent.postMessage({ link: link.href }, '*');
  });

  // Printing the frame itself breaks pages properly.
  addEventListener('keydown', (event) => {
    if (event.key !== 'p' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    print();
  });

  // The browser's menu prints the outer window, which must then make the frame as tall as the page.
  const report = () => {
    const root = document.documentElement;
    // A frame may run before it has a size, and one that asked for no width would never get any.
    const width = Math.min(innerWidth || PRINT_WIDTH, PRINT_WIDTH);
    const [{ maxWidth }, scrolled] = [root.style, scrollY];
    root.style.maxWidth = `${width}px`;
    const height = root.scrollHeight * PRINT_SLACK;
    root.style.maxWidth = maxWidth;
    if (scrollY !== scrolled) scrollTo({ top: scrolled, behavior: 'instant' });
    parent.postMessage({ title: document.title, width, height }, '*');
  };
  addEventListener('DOMContentLoaded', () => {
    let timer = 0;
    report();
    new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(report, 300);
    }).observe(document.body);
  });
}
