/**
 * Bundled in place of the SDK's own shims, which bring a JSON Schema compiler. The SDK would use it
 * for tools and forms that it checks itself; here the component checks all arguments.
 */
export { default as process } from 'node:process';

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('dsh-pages bundles no JSON Schema validator.');
  }
}
