/** Throwaway git repositories, with none of the developer's own git settings. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK_ONLY, scratchFolder } from './paths.mjs';

/** An empty folder, the variables that give git its user, and that user's own `git`. */
export function gitWorkspace() {
  const workspace = scratchFolder();
  const env = { GIT_CONFIG_GLOBAL: join(scratchFolder(), 'gitconfig') };
  writeFileSync(
    env.GIT_CONFIG_GLOBAL,
    '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n',
  );
  const options = {
    cwd: workspace,
    env: { PATH: process.env.PATH, ...LOOPBACK_ONLY, ...env },
    encoding: 'utf8',
    stdio: 'pipe',
  };
  return { workspace, env, git: (...args) => execFileSync('git', args, options).trimEnd() };
}

/** A workspace that is a clone of the simulator's repository, with a login for git and a token for the tools. */
export async function clonedWorkspace(github) {
  const { workspace, env, git } = gitWorkspace();
  const helper = `!f() { echo username=x; echo password=${github.token}; }; f`;
  git('config', '--global', 'credential.helper', helper);
  git('clone', (await github.repo().describe()).cloneUrl, '.');
  return { workspace, env: { ...env, GH_TOKEN: github.token }, git };
}
