import type { Tools } from './world.ts';

/** A failed call. The component's errors and the host's own have the same three parts. */
export class ToolError extends Error implements Tools.Error {
  readonly code: string;
  readonly hint: string;

  constructor({ code, message, hint }: Tools.Error) {
    super(message);
    this.code = code;
    this.hint = hint;
  }

  /** Anything else that was thrown is a fault of the host. */
  static from(thrown: unknown): ToolError {
    if (thrown instanceof ToolError) return thrown;
    return new ToolError({
      code: 'host-failed',
      message: `dsh-pages could not run the call: ${messageOf(thrown)}`,
      hint: 'Reinstall dsh-pages. If it happens again, report it with this message.',
    });
  }

  toJSON(): Tools.Error {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

export const MAY_HAVE_LANDED =
  'A change that was already sent may have landed, so check before repeating it.';

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(thrown: unknown): string {
  return typeof thrown === 'object' && thrown !== null && 'code' in thrown ? String(thrown.code) : '';
}

export function isMissing(thrown: unknown): boolean {
  return codeOf(thrown) === 'ENOENT' || codeOf(thrown) === 'ENOTDIR';
}
