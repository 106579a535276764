/** The build puts this in the place of the SDK's validator for elicited input: see vite.host.config.ts. */
export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('Elicitation needs the validator that the build leaves out.');
  }
}

export { default as process } from 'node:process';
