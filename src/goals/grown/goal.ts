import { withChecks } from '../../checks/checked-learner.js';
import { COSTS, GUIDE_INPUTS } from '../../run/capabilities.js';
import { GO_ON } from '../../words/advice.js';
import { describeClass } from '../../words/describe-class.js';
import { describeRule, FOR_NARROWER } from '../../words/describe-rule.js';
import type { Goal } from '../goal.js';
import { nearBest } from '../near-best/goal.js';
/** A good rule of so many leaves. Checks measure it, and it has no target to prove. */
export const grown: Goal = {
  name: 'a grown rule',
  isChosenBy: ({ leaves }) => leaves !== undefined,
  takes: [
    ...(['leaves', 'classes', 'database', 'text', 'categorySets', 'minLeaf', 'leafPenalty'] as const),
    ...(['weightColumn', ...COSTS, ...GUIDE_INPUTS, 'checkShare'] as const),
  ],
  reasons: {
    depth: 'it may have any depth',
    ...Object.fromEntries(
      ['method', 'epsilon', 'tolerance'].map((name) => [name, 'nothing is proven against the best tree']),
    ),
  },
  inspect: nearBest.inspect,
  async start(context) {
    const { GrownLearner } = await import('./learner.js');
    return withChecks(context, (own) => GrownLearner.start(own), { ruleOf: (rule) => rule });
  },
  isMet: () => false,
  describe(described, about) {
    const { stopped, openRows = 0, labels = 0, rows = 0 } = described;
    const hasRowsLeft = labels + (about.known?.length ?? 0) < rows;
    const usual = describeRule(described, about, {
      target: 'a good rule, measured on random rows',
      isMet: false,
      conclusion: 'The rule is measured, but has no certificate against the best tree: a better one may exist.',
      ruleClass: describeClass(about),
      ends: { finished: hasRowsLeft ? 'more labels no longer seemed to help' : 'every row was asked about' },
    });
    const step = `${FOR_NARROWER} To learn from more labels anyway, give a --budget and another --seed. ${GO_ON}`;
    const { certificate } = described;
    const findings = certificate && certificate.errorRate[1] - certificate.errorRate[0] < 1 ? [usual.conclusion] : [];
    return { ...usual, findings, steps: stopped === 'finished' && openRows > 0 ? [...usual.steps, step] : usual.steps };
  },
};
