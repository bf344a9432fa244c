import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';

const APART = ['test/browser/**', 'test/databases/**', 'test/models/**'];

// A fresh process for each file would load and warm up the learner again. Only those that replace modules need one.
const isolated = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((name) => `test/${name.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts') && /vi\.mock\(/.test(readFileSync(path, 'utf8')));

/** Tests run what is shipped, as Node loads it. Vitest's own loader would slow every call between two modules. */
const onTheBuild = {
  resolve: { alias: [{ find: /^(?:\.\.\/)+src\/(?!web\/)/, replacement: `${resolve('dist')}/` }] },
  server: { deps: { external: [resolve('dist')] } },
};

// The linter's rule against focused tests is off, as it takes our `fit` for Jasmine's. `allowOnly` does its job.
const project = (name: string, include: string[], exclude: string[], mocksModules = false) => ({
  resolve: mocksModules ? {} : onTheBuild.resolve,
  test: {
    name,
    include,
    exclude,
    isolate: mocksModules,
    server: onTheBuild.server,
    // Learners make many short-lived arrays, and with V8's usual young heap a tenth of the time goes to collecting them.
    execArgv: ['--min-semi-space-size=64'],
    allowOnly: false,
    unstubEnvs: true,
    testTimeout: 120_000,
    tags: [{ name: 'long', description: 'Left to `npm run test:long`.' }],
  },
});

export default defineConfig({
  test: {
    // One more than the cores, as some tests wait for a disk or a timeout.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project('core', ['test/**/*.test.ts'], [...APART, ...isolated]),
      project('isolated', isolated, APART, true),
      project('browser', ['test/browser/**/*.test.ts'], []),
      project('models', ['test/models/**/*.test.ts'], []),
      project('databases', ['test/databases/**/*.test.ts'], []),
    ],
  },
});
