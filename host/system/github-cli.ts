import { homedir } from 'node:os';
import { promisify } from 'node:util';
import type { NamedSecrets } from '../engine/door.ts';
import type { Held } from '../engine/protocol.ts';
import { programEnvironment } from './programs.ts';

const CLOUD_VARIABLES = ['GH_TOKEN', 'GITHUB_TOKEN'];
const SERVER_VARIABLES = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const TIMEOUT_MS = 15_000;

/** The token that `gh` would use for a host. */
export async function githubLogin(
  gh: string,
  host: string,
  secrets: NamedSecrets,
  signal: AbortSignal,
): Promise<Held | undefined> {
  const inCloud = host === 'github.com' || host.endsWith('.ghe.com');
  for (const name of inCloud ? CLOUD_VARIABLES : SERVER_VARIABLES) {
    const held = await secrets(name);
    if (held?.source === 'env') return held;
  }

  // DSH copies a project's `.env` into the environment, and a project must not choose the account.
  const env = programEnvironment((name) => ![...CLOUD_VARIABLES, ...SERVER_VARIABLES].includes(name));
  const { execFile } = await import('node:child_process');
  try {
    // Windows looks for a program in the working folder first, so that is not the workspace.
    const options = { env, signal, cwd: homedir(), timeout: TIMEOUT_MS, windowsHide: true };
    const { stdout } = await promisify(execFile)(gh, ['auth', 'token', '--hostname', host], options);
    return { value: stdout, source: 'github-cli' };
  } catch {
    // Not installed, or not logged in.
    return undefined;
  }
}
