import { optionsAmong, unusualOf } from '../base/options.js';
import { knownLabels } from '../contract/answer.js';
import { goalOf } from '../contract/goal.js';
import type { MethodStarter, Terms } from '../contract/method.js';
import { LEARNER_OPTIONS, type RunSettings } from '../contract/options.js';
import { deriveKeySeed } from '../pool/keys.js';
import type { KeySeed } from '../pool/pool.js';
import { CheckedMethod } from './checked-method.js';
import { type Examined, Examiner } from './examiner.js';
import { type LookSettings, Looks } from './looks.js';

/** A learner, and what it learns on. */
export interface Learning<H, Settings> {
  start(settings: Settings, terms: Terms): MethodStarter<H>;
  rows: number;
  /** Tells the table's cells and the class from any others, as JSON. */
  identify(): Promise<unknown>;
  /** Absent where a rule cannot be put to the table as a tree. There are then no checks. */
  examined?: Omit<Examined<H>, 'seed'>;
}

export function looksOf(settings: RunSettings & LookSettings, rows: number): Looks {
  return new Looks(settings, rows - knownLabels(settings).size);
}

/** All that might have been chosen after seeing a run under this seed. `identify` covers the columns and the user's rule. */
export async function saltOf(
  settings: RunSettings,
  firstBudget: number,
  identify: () => Promise<unknown>,
): Promise<KeySeed> {
  const {
    known: _,
    features,
    ignore,
    audit,
    check,
    ...keyed
  } = optionsAmong(LEARNER_OPTIONS, settings as Record<string, unknown>, ({ scope }) => scope !== 'course');
  const known = new Map([...knownLabels(settings), ...knownLabels({ known: settings.earlierKnown ?? [] })]);
  return deriveKeySeed([
    settings.learner,
    { ...unusualOf(LEARNER_OPTIONS, keyed), learner: undefined },
    [...known],
    firstBudget,
    await identify(),
  ]);
}

/** From learner 2 on, a learner runs beside checks, and its standing is renewed at looks. */
export function withChecks<H, Settings extends RunSettings & LookSettings>(
  { start, rows, identify, examined }: Learning<H, Settings>,
  settings: Settings,
): MethodStarter<H> {
  if (settings.learner === 1) return start(settings, { deltaShare: 1 });
  return async (shouldStop) => {
    const looks = looksOf(examined ? settings : { ...settings, checkShare: 0 }, rows);
    const salt = await saltOf(settings, looks.firstBudget, identify);
    const earlierBudgets = looks.learnerBudget < Infinity ? [looks.learnerBudget] : [];
    const terms = { deltaShare: looks.shares.certificate, salt };
    const learner = await start({ ...settings, earlierBudgets, budget: undefined }, terms)(shouldStop);
    const examiner =
      examined && new Examiner({ ...examined, seed: await deriveKeySeed([salt, 'checks']) }, learner, settings);
    return new CheckedMethod(learner, looks, examiner, goalOf(settings), shouldStop).start().catch((error) => {
      learner.close?.();
      throw error;
    });
  };
}
