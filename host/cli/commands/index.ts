import type { Command } from '../command.ts';

interface Entry {
  summary: string;
  /** A command's code is loaded only when it runs. */
  load(): Promise<{ command: Command }>;
}

export const COMMANDS = new Map<string, Entry>(
  Object.entries({
    publish: { summary: 'Publish a file or folder, and print its link', load: () => import('./publish.ts') },
    preview: {
      summary: 'Serve the page on this machine, and reload it on change',
      load: () => import('./preview.ts'),
    },
    list: { summary: 'List what is on GitHub Pages', load: () => import('./list.ts') },
    read: { summary: "Print a published page's source", load: () => import('./read.ts') },
    history: {
      summary: "List a page's revisions, or compare one with it",
      load: () => import('./history.ts'),
    },
    restore: {
      summary: 'Bring back an earlier revision, at the same link',
      load: () => import('./restore.ts'),
    },
    delete: { summary: 'Take a page off GitHub Pages', load: () => import('./delete.ts') },
    status: { summary: 'Tell whether the site and a page are live', load: () => import('./status.ts') },
    shelf: { summary: 'Work with the drafts on your local shelf', load: () => import('./shelf.ts') },
    setup: {
      summary: 'Create the repository for your pages, and its site',
      load: () => import('./setup.ts'),
    },
    repo: { summary: 'Show or change where new pages go', load: () => import('./repo.ts') },
    htmlrun: { summary: 'Sign in to html.run, or out', load: () => import('./htmlrun.ts') },
    doctor: {
      summary: 'Check this installation, or try it out on GitHub',
      load: () => import('./doctor.ts'),
    },
    mcp: { summary: 'Serve the tools to an MCP agent', load: () => import('./mcp.ts') },
    call: { summary: 'Run one tool and print its result as JSON', load: () => import('./call.ts') },
  }),
);
