// As golden.test.ts, for learner 2 and probe 2. The fixtures never change.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { check, fit, learn } from '../../src/index.js';
import { probe } from '../../src/probe.js';
import { GOLDEN_2_CASES } from './golden-2-cases.js';
import { releasedFields } from './released-fields.js';

it.each(Object.keys(GOLDEN_2_CASES))('%s asks and concludes as release 2 did', { tags: 'long' }, async (name) => {
  const recorded = JSON.parse(readFileSync(`test/fixtures/release-2/golden/${name}.json`, 'utf8'));
  expect(releasedFields(await GOLDEN_2_CASES[name]({ check, fit, learn, probe }), recorded)).toEqual(recorded);
});
