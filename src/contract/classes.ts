import { InputError } from '../base/errors.js';
import { allLabels, type LabelNames } from '../base/label.js';
import { flag, option } from '../base/options.js';
import { LABEL_NAMES } from '../table/class-names.js';
import { limitsLeaves } from './leaf-options.js';
import { hasCosts, type LearnerSettings, type RunSettings, type TreeSettings } from './options.js';

/** Which classes there are. Without either option there are two. */
export interface LabelOptions {
  /** Take each value of the label column as a class, in alphabetical order. */
  multiclass?: boolean;
  /** The classes, from 2 to 32. A label is a position in this list, and an oracle may answer with either. */
  labelNames?: readonly string[];
}

export const LABEL_OPTIONS = {
  multiclass: option(flag.optional(), { help: 'take each value of the label column as a class' }),
  labelNames: option(LABEL_NAMES.optional(), {
    value: 'a,b,c',
    help: 'the classes, up to 32; of two, the one for no comes first',
  }),
};

export function classCountOf({ classCount = 2 }: Pick<RunSettings, 'classCount'>): number {
  return classCount;
}

/** For each class, the loss of getting one of its rows wrong. Only two classes can have costs. */
export function penaltiesOf(
  settings: Pick<RunSettings, 'classCount' | 'falsePositiveCost' | 'falseNegativeCost'>,
): number[] {
  const { falsePositiveCost, falseNegativeCost } = settings;
  return allLabels(classCountOf(settings)).map((label) => (label === 0 ? falsePositiveCost : falseNegativeCost));
}

/** The classes of a run that has no column of labels to take them from. */
export function namesWithoutColumn({ multiclass, labelNames }: LabelOptions): LabelNames | undefined {
  if (!multiclass || labelNames) return labelNames && [...labelNames];
  throw new InputError(
    'multiclass must be left out without a column of labels. Name the classes with --label-names a,b,c.',
  );
}

/** Refuses what takes only two classes. */
export function checkClassCount(classCount: number, settings: TreeSettings & Partial<LearnerSettings>): void {
  if (classCount === 2) return;
  const { method = 'default', class: ruleClass = 'trees', learner } = settings;
  const subject = [
    method !== 'default' && `The paper's ${method}`,
    ruleClass !== 'trees' && `The class ${ruleClass}`,
    learner === 1 && 'Learner 1',
    hasCosts(settings) && 'A cost for false positives or false negatives',
    limitsLeaves(settings) && '--min-leaf',
  ].find(Boolean);
  if (subject)
    throw new InputError(
      `${subject} takes two classes, but there are ${classCount}. To set one against all the others, add --positive VALUE.`,
    );
}
