import { withChecks } from '../../checks/checked-learner.js';
import { COSTS, checkTwoClasses, GUIDE_INPUTS } from '../../run/capabilities.js';
import { isNearBest } from '../../run/certificate.js';
import { classCountOf } from '../../run/classes.js';
import { checkExactSearch } from '../../run/tree-class.js';
import { describeFewWords } from '../../words/advice.js';
import { describeFewLeaves } from '../../words/classes.js';
import type { Goal } from '../goal.js';
import { describeNearBest } from './words.js';
export const nearBest: Goal = {
  name: 'a tree near the best',
  isChosenBy: () => true,
  takes: [
    ...(['classes', 'database', 'class', 'depth', 'text', 'categorySets', 'minLeaf', 'leafPenalty'] as const),
    ...(['weightColumn', ...COSTS, ...GUIDE_INPUTS, 'epsilon', 'tolerance', 'checkShare'] as const),
  ],
  refuse(settings) {
    checkExactSearch(settings);
    if (settings.class === 'thresholds') checkTwoClasses('the class thresholds', classCountOf(settings));
  },
  inspect: async (_, settings) => ({
    notes: [
      ...describeFewLeaves(classCountOf(settings), settings, !settings.audit),
      ...(settings.audit ? [] : describeFewWords(settings)),
    ],
  }),
  async start(context) {
    const { certifiedOnTrees } = await import('../../engine/set-up.js');
    return withChecks(context, certifiedOnTrees, { ruleOf: (rule) => rule, audited: context.saved });
  },
  isMet: ({ certificate }, options) => isNearBest(certificate, options),
  describe: describeNearBest,
};
