import { readFile } from 'node:fs/promises';
import { InputError } from '../../base/errors.js';
import { fileProblem } from '../../node/files.js';

/** The certificate or key that a URL's parameter names, if it names one. */
export async function readTlsFile(parameter: string, path: string | undefined): Promise<Buffer | undefined> {
  if (path === undefined) return undefined;
  return readFile(path).catch((error) => {
    throw new InputError(`Cannot read the ${parameter} ${JSON.stringify(path)}: ${fileProblem(error)}.`);
  });
}
