// The fixtures were recorded with the build of release 1, and never change. If a case fails, a run that a user has
// stored would no longer replay: mend the code, or give the new behaviour a new version of the learner.
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openDatabase } from '../../src/database.js';
import { createLearner, learn } from '../../src/index.js';
import { probe } from '../../src/probe.js';
import { GOLDEN_CASES } from './golden-cases.js';
import { releasedFields } from './released-fields.js';

const FOLDER = 'test/fixtures/release-1/golden';

/** The options that select the behaviour of release 1. Every case gets them. */
const LEARNER_1 = { learner: 1 };
const PROBE_1 = { version: 1 };

const library = {
  learn: (table, oracle, options) => learn(table, oracle, { ...options, ...LEARNER_1 }),
  createLearner: (table, options) => createLearner(table, { ...options, ...LEARNER_1 }),
  probe: (inputs, box, options) => probe(inputs, box, { ...options, ...PROBE_1 }),
  openDatabase,
};

it.each(Object.keys(GOLDEN_CASES))('%s asks and concludes as release 1 did', async (name) => {
  const recorded = JSON.parse(readFileSync(`${FOLDER}/${name}.json`, 'utf8'));
  const run = releasedFields(await GOLDEN_CASES[name](library), recorded);
  expect(run.questions).toEqual(recorded.questions);
  expect(run).toEqual(recorded);
});

it('every recorded run has its case', () => {
  const files = Object.keys(GOLDEN_CASES).map((name) => `${name}.json`);
  expect(readdirSync(FOLDER).sort()).toEqual(files.sort());
});
