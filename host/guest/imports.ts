import { approval } from '../capabilities/approval.ts';
import { credentials, type Keyring } from '../capabilities/credentials.ts';
import { diagrams } from '../capabilities/diagrams.ts';
import { fsWithinWorkspace } from '../capabilities/fs-within-workspace.ts';
import { git } from '../capabilities/git.ts';
import { httpFetch } from '../capabilities/http-fetch.ts';
import { runtime } from '../capabilities/runtime.ts';
import { store } from '../capabilities/store.ts';
import type { CallJob, Job } from '../engine/protocol.ts';
import type { Tools, Workspace } from '../world.ts';

/** The world's imports for one job. Those that its grant lacks are never built, and trap. */
export function importsFor(job: Job, keyring: Keyring): Record<string, object> {
  const lend = (capability: keyof Tools.Capabilities, build: (call: CallJob) => object) =>
    job.run === 'call' && job.grant.capabilities[capability] ? build(job) : withheld(capability);
  return {
    'dsh:pages/approval': lend('approval', () => approval(keyring)),
    'dsh:pages/credentials': lend('credentials', () => credentials(keyring)),
    'dsh:pages/diagrams': lend('diagrams', diagrams),
    'dsh:pages/fs-within-workspace': lend('workspace', ({ caller }) => {
      const local = lend('edit', () => fsWithinWorkspace(localWorkspace(caller))) as typeof Workspace;
      return { ...fsWithinWorkspace(caller.workspace), replace: local.replace };
    }),
    'dsh:pages/git': lend('git', ({ grant, caller }) => git(grant.programs, localWorkspace(caller))),
    'dsh:pages/http-fetch': lend('http', ({ grant }) => httpFetch(grant, keyring)),
    'dsh:pages/runtime': runtime(keyring),
    'dsh:pages/store': lend('store', ({ grant, home }) => store(grant.areas, home)),
  };
}

/** Git and a file's replacement act on this machine, where a remote workspace's path means another folder. */
function localWorkspace({ workspace, remote }: Tools.Caller): string | undefined {
  return remote ? undefined : workspace;
}

function withheld(capability: string): object {
  const trap = () => {
    throw new WebAssembly.RuntimeError(`it used the ${capability} capability, which its grant lacks`);
  };
  return new Proxy({}, { get: () => trap });
}
