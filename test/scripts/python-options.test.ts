import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { OPTIONS_FILE, pythonOptions } from '../../scripts/python-options.js';

it("the Python package has the command's options", async () => {
  expect(readFileSync(OPTIONS_FILE, 'utf8'), 'Run npm run python:options').toBe(await pythonOptions());
});
