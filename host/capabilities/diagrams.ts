import { runInNewContext } from 'node:vm';
import { codeOf, messageOf } from '../errors.ts';
import { setup } from '../guest/bridge.ts';
import { Instance, Refusal } from '../guest/instance.ts';
import type { Diagrams } from '../world.ts';

/** Draws with the second component, loaded on first use. Its faults cost one diagram, not the call. */
export function diagrams(): typeof Diagrams {
  let instance: Instance<{ diagrams: typeof Diagrams }> | undefined;
  let leftMs = setup.deadlines.diagramsMs;

  return {
    draw(source, id) {
      if (leftMs < 1)
        throw new Refusal('the diagrams before it took all the time that a page may spend on them');
      const started = performance.now();
      try {
        const { exports } = (instance ??= new Instance('diagram', {}));
        return within(Math.min(setup.deadlines.diagramMs, leftMs), () => exports.diagrams.draw(source, id));
      } catch (thrown) {
        if (typeof thrown === 'string') throw new Refusal(thrown);
        const broken = instance;
        instance = undefined;
        if (codeOf(thrown) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw new Refusal('it took too long to draw');
        throw new Refusal(`the diagram renderer failed: ${broken?.explain(thrown) ?? messageOf(thrown)}`);
      } finally {
        leftMs -= performance.now() - started;
      }
    },
  };
}

/** `vm` is used only for its timeout: the one way to interrupt WebAssembly and keep the thread. */
function within<T>(ms: number, task: () => T): T {
  return runInNewContext('task()', { task }, { timeout: Math.ceil(ms) }) as T;
}
