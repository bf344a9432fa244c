import { amount } from '../base/figures.js';
import { count, printable, quote } from '../base/text.js';
import type { LearnerOptions } from '../run/options.js';
import { hasCosts } from '../run/options.js';
import { hasPromise } from '../run/promise.js';
import { limitsLeaves } from '../run/tree-class.js';
import { MOST_CATEGORIES_FOR_INNER_SETS } from '../solver/counting/traits.js';
import { isOrdered } from '../table/column.js';
import type { About } from './description.js';

const MOST_NAMES = 5;

/** The trees that the rule was chosen from, and how their mistakes are counted. */
export function describeClass(options: About, opening = 'Compared with all'): string[] {
  const { bins, distinctFeatures, leafPenalty, weightColumn, columns = [] } = options;
  const features = columns.filter(({ role }) => role === 'feature');
  const names =
    features.length > MOST_NAMES
      ? count(features.length, 'column')
      : features.map(({ name }) => printable(name)).join(', ');
  const hasText = Boolean(options.text?.length);
  const hasThresholds = features.some(isOrdered) || (hasText && Boolean(bins));
  const limits = [
    hasThresholds && (bins ? `cutting only between ${bins} quantile bins` : 'at any threshold'),
    distinctFeatures && `with no column${hasText ? ', word or count' : ''} twice on a path`,
    limitsLeaves(options) &&
      `with at least ${count(options.minLeaf, 'row')}${weightColumn === undefined ? '' : ' of positive weight'} in each leaf`,
  ];
  const kind = options.leaves ? `Grown with up to ${options.leaves} leaves` : `${opening} ${kindOf(options)}`;
  const lines = [
    features.length > 0
      ? `${[`${kind} on ${names}`, ...limits.filter(Boolean)].join(', ')}.`
      : 'No column can be split on, so there are only the constant rules.',
    ...describeSplits(options, features),
    ...describeLoss(options),
    leafPenalty && !options.leaves && !hasPromise(options) ? describeScore(leafPenalty, hasCosts(options)) : false,
  ];
  return lines.filter((line) => typeof line === 'string');
}

export function describeLoss(options: About): string[] {
  const { weightColumn, falsePositiveCost = 1, falseNegativeCost = 1, labelNames = [] } = options;
  const costs =
    labelNames.length > 2
      ? `A mistake on a row of ${quote(labelNames[0])} counts ${falsePositiveCost}, and on any other ${falseNegativeCost}.`
      : `A false positive counts ${falsePositiveCost} and a false negative ${falseNegativeCost}.`;
  return [
    ...(weightColumn === undefined ? [] : [`Mistakes and rates are weighted by ${printable(weightColumn)}.`]),
    ...(hasCosts(options) ? [costs] : []),
  ];
}

function describeSplits(
  { text = [], categorySets, leaves, depth = 2 }: LearnerOptions,
  features: NonNullable<About['columns']>,
): (string | false)[] {
  const isWide =
    !leaves && depth > 1 && features.some(({ categories = 0 }) => categories > MOST_CATEGORIES_FOR_INNER_SETS);
  const limit = `, but of a column with more than ${MOST_CATEGORIES_FOR_INNER_SETS} only if both its sides are leaves`;
  return [
    ...text.map((name) => {
      const words = features.find((column) => column.name === name)?.words;
      return `A split on ${printable(name)} asks for one of ${words === undefined ? 'its' : amount(words)} common words and phrases, or about its length, digits or capitals.`;
    }),
    Boolean(categorySets) && `A split may take any set of categories${isWide ? limit : ''}.`,
  ];
}

function describeScore(leafPenalty: number, isCost: boolean): string {
  const points = Number((100 * leafPenalty).toPrecision(12));
  const sum = isCost
    ? `cost per row plus ${leafPenalty}`
    : `error rate plus ${points} percentage point${points === 1 ? '' : 's'}`;
  return `A tree's score is its ${sum} for each leaf. The best tree has the lowest score.`;
}

function kindOf({ class: ruleClass, method, depth = 2 }: LearnerOptions): string {
  if (ruleClass === 'thresholds' || method === 'algorithm1') return 'rules that predict 1 above a cut-off';
  if (ruleClass === 'intervals') return 'rules that predict 1 inside an interval';
  return `${ruleClass === 'line-trees' ? 'line trees' : 'trees'} of depth ${depth > 1 ? 'up to ' : ''}${depth}`;
}
