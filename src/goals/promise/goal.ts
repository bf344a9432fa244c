import { OptionError } from '../../base/errors.js';
import { checkTwoClasses, GUIDE_INPUTS } from '../../run/capabilities.js';
import { classCountOf } from '../../run/classes.js';
import { hasPromise } from '../../run/promise.js';
import { describeFewWords } from '../../words/advice.js';
import { describeFewLeaves } from '../../words/classes.js';
import type { Goal } from '../goal.js';
import { describePromise, warningsFor } from './words.js';

const NEAR_BEST = 'it is for a proof that the tree is near the best';
const TRADE = 'the promise itself trades one kind of mistake against the other';

/** The best rule for which a precision, a recall or an error rate is proven. */
export const promise: Goal = {
  name: 'a promise',
  isChosenBy: (options) => hasPromise(options) || options.defer === true,
  takes: [
    ...([
      'minPrecision',
      'minRecall',
      'maxError',
      'defer',
      'classes',
      'database',
      'weightColumn',
      'knownRandom',
    ] as const),
    ...(['class', 'depth', 'leaves', 'text', 'categorySets', 'minLeaf', 'leafPenalty', ...GUIDE_INPUTS] as const),
  ],
  reasons: {
    epsilon: NEAR_BEST,
    tolerance: NEAR_BEST,
    falsePositiveCost: TRADE,
    falseNegativeCost: TRADE,
    checkShare: 'its tests take the labels that they need',
    method: "the paper's methods prove none",
  },
  refuse(settings) {
    const { minPrecision, minRecall, maxError, defer, class: ruleClass = 'trees' } = settings;
    const rate = minPrecision !== undefined ? 'minPrecision' : minRecall !== undefined && 'minRecall';
    if (rate && (maxError !== undefined || defer))
      throw new OptionError(
        rate,
        (name) => `must be left out for a rule that defers, which promises only ${name('maxError')}`,
      );
    if (defer && maxError === undefined)
      throw new OptionError(
        'defer',
        (name) => `must be given with ${name('maxError')}, the error rate that is allowed`,
      );
    if (!defer && maxError !== undefined)
      throw new OptionError(
        'maxError',
        (name) => `must be given with ${name('defer')}, so that the rule can leave hard rows to the oracle`,
      );
    if (!['trees', 'thresholds'].includes(ruleClass))
      throw new OptionError('class', `must be trees or thresholds for a promise, got ${ruleClass}`);
    if (rate) checkTwoClasses('a precision or a recall', classCountOf(settings));
    if (ruleClass === 'thresholds') checkTwoClasses('the class thresholds', classCountOf(settings));
  },
  inspect: async ({ pool }, settings) => ({
    notes: [
      ...describeFewLeaves(classCountOf(settings), settings),
      ...describeFewWords(settings),
      ...warningsFor(settings, pool.size.rows),
    ],
  }),
  start: async (context) => (await import('./set-up.js')).startPromise(context),
  isMet: ({ certificate }) => certificate?.promiseMet === true,
  describe: describePromise,
  whyNoFutureError: 'a promise sets no δ aside for it',
};
