import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { workspace } from '../support/cli.js';

it('finds a package that is not beside asktree', () => {
  const { dir, write } = workspace();
  write('far-client.js', 'exports.answer = 42;');
  const code = `import { optionalPackage } from './dist/oracle/optional-package.js';
    console.log((await optionalPackage('far-client', () => import('far-client'), 'This')).answer);`;
  const env = { ...process.env, NODE_PATH: dir };
  expect(execFileSync(process.execPath, ['--input-type=module', '--eval', code], { env, encoding: 'utf8' })).toContain(
    '42',
  );
});
