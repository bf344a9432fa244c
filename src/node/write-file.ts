import { randomBytes } from 'node:crypto';
import {
  accessSync,
  type BigIntStats,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  openSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];
/** The folder takes no new file, or the file is mounted on its own, as in a container. */
const CANNOT_REPLACE = ['EACCES', 'EPERM', 'EROFS', 'EBUSY'];

/** Where writing to a path ends up, through any links, even if there is no file yet. */
export function targetOf(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  const folder = existsSync(dirname(path)) ? realpathSync.native(dirname(path)) : resolve(dirname(path));
  const own = join(folder, basename(path));
  return lstatSync(own, { throwIfNoEntry: false }) ? targetOf(resolve(folder, readlinkSync(own))) : own;
}

/** Of a path or a descriptor. An input may also be a URL or a rule's text, which is no file. */
export function statsOf(file: string | number): BigIntStats | undefined {
  try {
    return typeof file === 'number' ? fstatSync(file, { bigint: true }) : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Whether both are one regular file, under whatever names. */
export function isSameFile(one: string | number, other: string | number): boolean {
  const [a, b] = [one, other].map(statsOf);
  return Boolean(a?.isFile() && a.ino !== 0n && a.dev === b?.dev && a.ino === b.ino);
}

/** Writes beside the file and then renames, so that a full disk or a kill leaves the old contents whole. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const old = statsOf(path);
  const stream = [STDOUT, STDERR].find((descriptor) => isSameFile(descriptor, path));
  if (stream !== undefined || (old && !old.isFile())) {
    writeFileSync(stream ?? path, content);
    return;
  }
  const target = targetOf(path);
  if (old) accessSync(target, constants.W_OK);
  const draft = join(dirname(target), `.asktree-${randomBytes(6).toString('hex')}.tmp`);
  try {
    const descriptor = openSync(draft, 'wx');
    try {
      if (old) fchmodSync(descriptor, Number(old.mode & 0o777n));
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, target);
  } catch (error) {
    if (!old || !CANNOT_REPLACE.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    writeFileSync(target, content);
  } finally {
    rmSync(draft, { force: true });
  }
}
