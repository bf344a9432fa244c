import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { InputError } from '../base/errors.js';

/** Where `npm install --global` puts a package, unless NODE_PATH names another place. */
const GLOBAL_PREFIX =
  process.platform === 'win32' ? join(process.env.APPDATA ?? '', 'npm') : join(dirname(process.execPath), '../lib');

/**
 * An optional peer dependency, from beside asktree or else from the global packages. The copy of asktree that pip installs
 * has nothing beside it. `need` opens the message, and `otherwise` ends it.
 */
export async function optionalPackage<T>(
  name: string,
  load: () => Promise<T>,
  need: string,
  otherwise = '',
): Promise<T> {
  try {
    return await load();
  } catch (error) {
    if (!isMissing(error, name)) throw error;
  }
  try {
    return createRequire(join(GLOBAL_PREFIX, 'index.js'))(name);
  } catch (error) {
    if (!isMissing(error, name)) throw error;
    throw new InputError(
      `${need} needs the package ${name}. Install it with: npm install --global ${name} (without --global, if asktree is a dependency of your project)${otherwise}`,
    );
  }
}

function isMissing(error: unknown, name: string): boolean {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return code.endsWith('MODULE_NOT_FOUND') && message.includes(`'${name}'`);
}
