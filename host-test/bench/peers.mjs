/** The Markdown renderers that ours is measured against. */
import hljs from 'highlight.js/lib/common';
import { Marked } from 'marked';

const plain = new Marked();
const highlighting = new Marked({
  renderer: {
    code: ({ text, lang }) => `<pre><code>${hljs.highlight(text, { language: lang }).value}</code></pre>`,
  },
});

export const withMarked = (markdown) => plain.parse(markdown);
export const withHighlighting = (markdown) => highlighting.parse(markdown);
