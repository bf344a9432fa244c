import { once } from 'node:events';
import { accessSync, closeSync, constants, existsSync, openSync, readSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import { fileProblem, STANDARD_INPUT, trackReading } from '../node/files.js';
import { Draft, isSameFile, replaceFile, STDIN, STDOUT, statsOf, targetOf } from '../node/write-file.js';
import { type AnyModel, modelText } from '../tree/model.js';
import { caller } from './caller.js';

export const EXIT = { failure: 1, badInput: 2 };

/** Whether the command was given --verbose. */
export let isVerbose = false;

export function addVerboseFlag(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option('--verbose', 'say everything that is proven, and how the columns were read')
    .hook('preAction', () => {
      // It is no setting of a run, so no command sees it among its flags.
      isVerbose = command.opts().verbose === true;
      delete command.opts().verbose;
    });
}

export function say(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** For what is not the result: progress, guesses and warnings. */
export function note(text: string): void {
  if (caller) caller.send({ note: text });
  else process.stderr.write(`${text}\n`);
}

/** These count as inputs even if a command does not name them. */
let pathsRead = trackReading();
/** A project's log, with the files that SQLite keeps beside it. */
const PROJECT_LOG = /^project\.sqlite(?:-wal|-shm|-journal)?$/i;

export function forgetInputs(): void {
  pathsRead = trackReading();
}

/**
 * Refuses, before any work is done or paid for, a path that cannot take the result, or that is an input under any
 * name or a file of any project. An input may be a folder of Parquet files, or `-`. No path is standard output.
 */
export function checkWritable(path: string | undefined, inputs: readonly (string | undefined)[]): void {
  try {
    checkReplaceable(path, inputs);
    if (path === undefined) return;
    if (statsOf(path)?.isDirectory()) throw new Error('it is a directory');
    accessSync(existsSync(path) ? path : dirname(targetOf(path)), constants.W_OK);
  } catch (error) {
    throw new InputError(cannotWrite(path, error));
  }
}

/** To stdout, if there is no path. A file is replaced whole or not at all. */
export function writeOutput(path: string | undefined, content: string | Uint8Array): void {
  try {
    if (path === undefined) process.stdout.write(content);
    else {
      checkReplaceable(path, []);
      replaceFile(path, content);
    }
  } catch (error) {
    throw new Error(cannotWrite(path, error));
  }
}

/** The same, for more than memory should hold. */
export async function streamOutput(
  path: string | undefined,
  pieces: Iterable<string> | AsyncIterable<string>,
): Promise<void> {
  if (path === undefined) {
    for await (const piece of pieces) if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
    return;
  }
  const writing = <T>(step: () => T): T => {
    try {
      return step();
    } catch (error) {
      throw new Error(cannotWrite(path, error));
    }
  };
  writing(() => checkReplaceable(path, []));
  const draft = writing(() => new Draft(path));
  let isWhole = false;
  try {
    for await (const piece of pieces) writing(() => draft.write(piece));
    isWhole = true;
  } finally {
    writing(() => draft.close(isWhole));
  }
}

function checkReplaceable(path: string | undefined, named: readonly (string | undefined)[]): void {
  const inputs = [...named.filter((input) => input !== undefined), ...pathsRead];
  const isInput = inputs.some((input) => isSameFile(path ?? STDOUT, input === STANDARD_INPUT ? STDIN : input));
  if (isInput) throw new Error('it is also an input');
  if (path === undefined || statsOf(path)?.isFile() === false) return;
  const target = targetOf(path);
  const isLock = basename(target) === 'lock' && existsSync(join(dirname(target), 'project.sqlite'));
  if (isLock || PROJECT_LOG.test(basename(target))) throw new Error("it is a project's own file");
  for (const input of inputs) {
    const isFolder = statsOf(input)?.isDirectory();
    if (!isFolder && resolve(input) === resolve(path)) throw new Error('it is also an input');
    if (isFolder && target.startsWith(targetOf(input) + sep) && isParquet(target))
      throw new Error('it is part of the table');
  }
}

function isParquet(path: string): boolean {
  if (!existsSync(path)) return /\.parquet$/i.test(path);
  const start = Buffer.alloc(4);
  const descriptor = openSync(path, 'r');
  readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString() === 'PAR1';
}

function cannotWrite(path: string | undefined, error: unknown): string {
  return `Cannot write ${path === undefined ? 'to standard output' : JSON.stringify(path)}: ${fileProblem(error)}.`;
}

export function saveModel(path: string | undefined, model: AnyModel): void {
  if (path === undefined) return;
  writeOutput(path, modelText(model));
  if (!caller) note(`The model is in ${path}.`);
}
