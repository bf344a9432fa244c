import { defineConfig } from 'vitest/config';

// The linter's rule against focused tests is off, as it takes our `fit` for Jasmine's. `allowOnly` does its job.
export default defineConfig({ test: { include: ['test/**/*.test.ts'], allowOnly: false, testTimeout: 120_000 } });
