/** Runs the probe component (host-test/probe) in the Node host. */
import { Engine, localFiles } from '../../dist/host/index.js';
import { PROBE_COMPONENTS } from './paths.mjs';

const CAPABILITIES = ['http', 'workspace', 'credentials', 'approval', 'store', 'diagrams'];

/** An engine that lasts until the test `t` ends. */
export function probeEngine(t, options) {
  const engine = new Engine({ components: PROBE_COMPONENTS, ...options });
  t?.after(() => engine.close());
  return engine;
}

/** Performs the steps and returns their results. The unnamed options are the door's. */
export async function probe(engine, steps, { grant, inGrantFor, workspace, remote = false, ...door } = {}) {
  const config = { probe: { grant: { capabilities: CAPABILITIES, ...grant }, inGrantFor } };
  const { value } = await engine.call('probe', JSON.stringify({ steps }), config, {
    caller: { door: 'terminal', workspace, remote, subagent: false },
    home: '',
    files: localFiles,
    secrets: async () => undefined,
    ask: async () => 'unavailable',
    ...door,
  });
  return value.results;
}
