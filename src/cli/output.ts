import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError } from '../base/errors.js';
import { fileProblem } from '../node/files.js';
import { type AnyModel, modelText } from '../tree/model.js';

export function say(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For what is not the result: progress, guesses and warnings. */
export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** Refuses, before any work is done or paid for, a path that cannot take the result or that holds an input. */
export function checkWritable(path: string | undefined, inputs: readonly (string | undefined)[]): void {
  if (path === undefined) return;
  try {
    if (inputs.some((input) => input !== undefined && resolve(input) === resolve(path)))
      throw new Error('it is also an input');
    if (existsSync(path) && statSync(path).isDirectory()) throw new Error('it is a directory');
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw new InputError(`Cannot write ${JSON.stringify(path)}: ${fileProblem(error)}.`);
  }
}

/** To stdout, if there is no path. */
export function writeOutput(path: string | undefined, content: string | Uint8Array): void {
  try {
    if (path === undefined) process.stdout.write(content);
    else writeFileSync(path, content);
  } catch (error) {
    throw new Error(`Cannot write ${JSON.stringify(path)}: ${fileProblem(error)}.`);
  }
}

export function saveModel(path: string | undefined, model: AnyModel): void {
  if (path === undefined) return;
  writeOutput(path, modelText(model));
  note(`The model is in ${path}.`);
}
