/** The types of wit/world.wit. `scripts/types.ts` generates them, so the host cannot drift from it. */
export type * as Approval from '#wit/dsh-pages-approval.js';
export type * as Credentials from '#wit/dsh-pages-credentials.js';
export type * as Diagrams from '#wit/dsh-pages-diagrams.js';
export type * as Workspace from '#wit/dsh-pages-fs-within-workspace.js';
export type * as Git from '#wit/dsh-pages-git.js';
export type * as Http from '#wit/dsh-pages-http-fetch.js';
export type * as Runtime from '#wit/dsh-pages-runtime.js';
export type * as Store from '#wit/dsh-pages-store.js';
export type * as Tools from '#wit/exports/dsh-pages-tools.js';
