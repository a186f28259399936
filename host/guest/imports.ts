import { approval } from '../capabilities/approval.ts';
import { credentials, type Keyring } from '../capabilities/credentials.ts';
import { diagrams } from '../capabilities/diagrams.ts';
import { fsWithinWorkspace } from '../capabilities/fs-within-workspace.ts';
import { git } from '../capabilities/git.ts';
import { httpFetch } from '../capabilities/http-fetch.ts';
import { runtime } from '../capabilities/runtime.ts';
import { store } from '../capabilities/store.ts';
import type { CallJob, Job } from '../engine/protocol.ts';
import type { Tools } from '../world.ts';

/** The world's imports for one job. Those that its grant lacks are never built, and trap. */
export function importsFor(job: Job, keyring: Keyring): Record<string, object> {
  const lend = (capability: keyof Tools.Capabilities, build: (call: CallJob) => object) =>
    job.run === 'call' && job.grant.capabilities[capability] ? build(job) : withheld(capability);
  return {
    'dsh:pages/approval': lend('approval', () => approval(keyring)),
    'dsh:pages/credentials': lend('credentials', () => credentials(keyring)),
    'dsh:pages/diagrams': lend('diagrams', diagrams),
    'dsh:pages/fs-within-workspace': lend('workspace', ({ caller }) => {
      const files = fsWithinWorkspace(caller.workspace);
      return { ...files, replace: (lend('edit', () => files) as typeof files).replace };
    }),
    'dsh:pages/git': lend('git', ({ grant, caller }) => git(grant.programs, caller.workspace)),
    'dsh:pages/http-fetch': lend('http', ({ grant }) => httpFetch(grant, keyring)),
    'dsh:pages/runtime': runtime(keyring),
    'dsh:pages/store': lend('store', ({ grant, home }) => store(grant.areas, home)),
  };
}

function withheld(capability: string): object {
  const trap = () => {
    throw new WebAssembly.RuntimeError(`it used the ${capability} capability, which its grant lacks`);
  };
  return new Proxy({}, { get: () => trap });
}
