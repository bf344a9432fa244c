import { defineConfig } from 'vitest/config';

// The linter's rule against focused tests is off, as it takes our `fit` for Jasmine's. `allowOnly` does its job.
const project = (name: string, folder: string, exclude: string[] = []) => ({
  test: { name, include: [`${folder}/**/*.test.ts`], exclude, allowOnly: false, testTimeout: 120_000 },
});

export default defineConfig({
  test: {
    projects: [
      project('core', 'test', ['test/browser/**', 'test/databases/**']),
      project('browser', 'test/browser'),
      project('databases', 'test/databases'),
    ],
  },
});
