import type { ToolError } from '../errors.ts';

/** docs/cli.md lists these. */
export const EXIT = {
  done: 0,
  failed: 1,
  usage: 2,
  notApproved: 3,
  notSignedIn: 4,
  secret: 5,
  notFound: 6,
  conflict: 7,
  notReady: 8,
  interrupted: 130,
};

const CODES: [status: number, codes: string[]][] = [
  [EXIT.usage, ['usage', 'invalid-argument', 'invalid-config', 'ambiguous-id']],
  [EXIT.notApproved, ['approval-refused', 'approval-unavailable']],
  [EXIT.notSignedIn, ['no-token', 'bad-token', 'permission-denied', 'activation-pending']],
  [EXIT.secret, ['secret-found', 'refused-path']],
  [
    EXIT.notFound,
    [
      'not-found',
      'file-not-found',
      'repository-not-found',
      'no-such-revision',
      'invalid-version',
      'deleted',
      'artifact-gone',
    ],
  ],
  [EXIT.conflict, ['conflict', 'id-taken', 'branch-busy']],
  [EXIT.interrupted, ['cancelled']],
];

export function exitStatus({ code }: ToolError): number {
  return CODES.find(([, codes]) => codes.includes(code))?.[0] ?? EXIT.failed;
}
