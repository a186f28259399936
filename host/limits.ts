/** The build writes this into each core module as its largest memory. */
export const MEMORY_BYTES = 1 << 30;

export const DEFAULT_DEADLINES = {
  /** The component's own running time: waits for a person, a server or a timer do not count. */
  runningMs: 60_000,
  /** All of a call but its waits for a person. */
  overallMs: 60 * 60_000,
  /** One diagram. */
  diagramMs: 10_000,
  /** All the diagrams of a call, which leaves the call time to finish without the rest. */
  diagramsMs: 30_000,
};

export type Deadlines = typeof DEFAULT_DEADLINES;
