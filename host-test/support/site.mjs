import { makeCli } from './cli.mjs';
import { scratchFolder, writeFiles } from './paths.mjs';
import { startGitHub } from './simulator.mjs';

/**
 * A simulated GitHub that lasts until the test `t` ends, with what the CLI or DSH needs to use it:
 * the gh-pages-artifacts row's `options`, a whole `config`, and the token in `env`.
 */
export async function startSite(t, flags) {
  const github = await startGitHub(flags);
  t?.after(() => github.stop());
  const options = { owner: github.user, apiBaseUrl: github.apiUrl };
  return {
    github,
    options,
    config: { 'gh-pages-artifacts': options },
    env: { GH_PAGES_TOKEN: github.token },
    commitCount: async () => (await github.repo().commits('gh-pages')).length,
  };
}

/** The CLI in a workspace that holds `files`, with a site of its own and its html.run. */
export async function startCli(t, files = {}, flags = {}) {
  const site = await startSite(t, flags);
  const workspace = await writeFiles(scratchFolder(), files);
  const env = { ...site.env, HTMLRUN_BASE_URL: site.github.htmlRun.url };
  return { site, env, cli: makeCli({ workspace, config: site.config, env }) };
}

export const textAt = async (url) => (await fetch(url)).text();
