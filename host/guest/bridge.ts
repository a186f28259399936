import { parentPort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import type { Answer, FromWorker, Services, Setup } from '../engine/protocol.ts';

export const setup = workerData as Setup;

export function post(message: FromWorker, transfer: ArrayBuffer[] = []): void {
  parentPort!.postMessage(message, transfer);
}

/** Blocks this thread until the main thread has answered, which makes its services synchronous. */
export function request<S extends keyof Services>(
  service: S,
  parameters: Parameters<Services[S]>,
  transfer: ArrayBuffer[] = [],
): Awaited<ReturnType<Services[S]>> {
  Atomics.store(setup.answered, 0, 0);
  post({ service, parameters }, transfer);
  // The wake-up for an earlier answer can arrive late.
  while (Atomics.load(setup.answered, 0) === 0) Atomics.wait(setup.answered, 0, 0);
  const answer = receiveMessageOnPort(setup.answers)!.message as Answer;
  if ('failure' in answer) throw new Error(answer.failure);
  return answer.value as Awaited<ReturnType<Services[S]>>;
}
