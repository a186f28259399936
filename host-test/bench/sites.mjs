/** Sites and shelves that have been in use for a long time. */
import { join } from 'node:path';
import { writeFiles } from '../support/paths.mjs';
import { documentOf } from './documents.mjs';

/** `{ id, title, description }`, in real words. */
function drafts(count) {
  const words = documentOf('prose', count * 400).match(/\p{L}+/gu);
  return Array.from({ length: count }, (_, index) => ({
    id: `report-number-${index}`,
    title: words.slice(index * 20, index * 20 + 5).join(' '),
    description: words.slice(index * 20 + 5, index * 20 + 20).join(' '),
  }));
}

const html = ({ title, description }) =>
  `<!doctype html><title>${title}</title>${`<p>${description}</p>`.repeat(20)}`;

export async function fillSite(github, count) {
  const [artifacts, files] = [{}, {}];
  for (const [index, draft] of drafts(count).entries()) {
    const when = new Date(Date.UTC(2026, 0, 1, index)).toISOString();
    artifacts[draft.id] = {
      ...draft,
      kind: 'html',
      createdAt: when,
      updatedAt: when,
      rev: 1,
      files: ['index.html'],
    };
    files[`${draft.id}/index.html`] = html(draft);
  }
  files['.dsh-artifacts.json'] = JSON.stringify({ version: 1, artifacts, tombstones: [] }, null, 2);
  await github.repo().commit('gh-pages', `Publish ${count} artifacts`, files);
}

export async function fillShelf(home, count) {
  const files = drafts(count).flatMap((draft, index) => [
    [`${draft.id}.html`, html(draft)],
    [`.sessions/${draft.id}.json`, JSON.stringify([`session-${index % 100}`])],
  ]);
  await writeFiles(join(home, 'artifacts'), Object.fromEntries(files));
}
