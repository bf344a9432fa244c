import { optionsAmong, unusualOf } from '../base/options.js';
import { deriveKeySeed } from '../pool/keys.js';
import type { KeySeed } from '../pool/pool.js';
import { knownLabels } from './answer.js';
import { LEARNER_OPTIONS, type RunSettings } from './options.js';

/** Stored runs depend on these places. Any other option enters the keys by itself, once it leaves its default. */
const LOSS = ['weightColumn', 'falsePositiveCost', 'falseNegativeCost'] as const;
const GOAL = ['epsilon', 'delta', 'tolerance', 'lookahead', 'method', 'constants', 'halving'] as const;
const IN_CLASS = ['class', 'depth', 'distinctFeatures', 'bins', 'features', 'ignore', 'audit'];
const PLACED = new Set(['seed', 'known', 'learner', ...LOSS, ...GOAL, ...IN_CLASS]);

/**
 * Known rows, settings and the class may stem from a run with this very seed, so the draws must differ from that run's.
 * `salt` stands for the other inputs that may, such as the table's cells.
 */
export function keySeedFor(settings: RunSettings, ruleClass: unknown, salt?: KeySeed): Promise<KeySeed> {
  const keyed = optionsAmong(LEARNER_OPTIONS, settings, ({ scope }) => scope !== 'course');
  const others = Object.entries(unusualOf(LEARNER_OPTIONS, keyed)).filter(([name]) => !PLACED.has(name));
  const [loss, goal] = [LOSS, GOAL].map((names) => names.map((name) => settings[name]));
  return deriveKeySeed([
    settings.seed,
    ruleClass,
    loss,
    goal,
    [...knownLabels(settings).keys()],
    ...others,
    ...(salt ? [salt] : []),
  ]);
}
