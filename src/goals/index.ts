import { checkTakes } from '../run/capabilities.js';
import type { Guesser } from '../run/guide-inputs.js';
import type { GoalOptions, LearnerSettings } from '../run/options.js';
import type { Fitted, Learned } from '../run/origin.js';
import { PROVENANCE } from '../run/provenance.js';
import { checkSplits } from '../run/tree-class.js';
import type { Model } from '../tree/model.js';
import type { Rule } from '../tree/rule.js';
import type { About, Described, Description } from '../words/description.js';
import { audit } from './audit/goal.js';
import { estimate } from './estimate/goal.js';
import { fill } from './fill/goal.js';
import type { Goal } from './goal.js';
import { grown } from './grown/goal.js';
import { measure } from './measure/goal.js';
import { nearBest } from './near-best/goal.js';
import { PAPER_GOALS } from './paper/goal.js';
import { promise } from './promise/goal.js';

type AnyGoal = Goal<Rule | Guesser | undefined>;

/** A run has the first goal that its options choose. */
export const GOALS: readonly AnyGoal[] = [fill, estimate, measure, audit, promise, grown, ...PAPER_GOALS, nearBest];

export function goalOf(options: GoalOptions): AnyGoal {
  return GOALS.find((goal) => goal.isChosenBy(options)) as AnyGoal;
}

/** The goal of these settings, if it takes them all. Nothing has been paid for yet. */
export function checkedGoalOf(settings: LearnerSettings, isInDatabase: boolean): AnyGoal {
  const goal = goalOf(settings);
  checkTakes(goal, settings, isInDatabase);
  checkSplits(settings);
  goal.refuse?.(settings);
  return goal;
}

export function describe(described: Described, about: About): Description {
  return goalOf(about).describe(described, about);
}

/** For a model, or a result that has one. What the project noted of its labellers comes with it. */
export function describeModel(
  { tree, labelNames, origin }: Pick<Model, 'tree' | 'labelNames' | 'origin'>,
  described: Described,
  about: About,
): Description {
  const project = PROVENANCE.safeParse(origin.project).data;
  return describe({ ...described, tree }, { labelNames, project, agreement: project?.labelling?.agreement, ...about });
}

/** A model's options, as its origin has them. It lists only the names of its class's columns, so all count as having thresholds and many categories. */
export function aboutOf(origin: Learned | Fitted): About {
  const columns = origin.features?.map(
    (name) => ({ name, kind: 'number', role: 'feature', categories: Infinity }) as const,
  );
  return { ...origin, audit: origin.command === 'learn' ? origin.audited : undefined, columns };
}
