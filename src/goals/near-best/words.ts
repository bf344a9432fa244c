import { amount, bound, times } from '../../base/figures.js';
import { count } from '../../base/text.js';
import { epsilonOf, isNearBest } from '../../run/certificate.js';
import { hasCosts } from '../../run/options.js';
import type { Certificate } from '../../run/statement.js';
import { describeForecast, remedyFor } from '../../words/advice.js';
import { describeClass } from '../../words/describe-class.js';
import { describeRule, FOR_NARROWER, progressLineOf } from '../../words/describe-rule.js';
import type { About, Described, Description } from '../../words/description.js';
import { POOR_ERROR_RATE } from '../../words/grade.js';
import { isTelling } from '../../words/proof.js';
import type { Judging } from '../../words/verdict.js';

const LITTLE_BEHIND = 1.15;
/** A proof that comes soon leaves few checks, and an interval as wide as this. */
const WIDE = 0.08;
/** Below this proven error rate, a rule may be said to make few. */
const FEW_MISTAKES = 0.15;
const TOLERANCES = [0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1];
const TOLERANCE_ROOM = 1.2;

export function describeNearBest(described: Described, about: About, judging?: Judging): Description {
  const { certificate, forecast, openRows = 0, labels = 0 } = described;
  const { tolerance = 0, leafPenalty, budget = Infinity } = about;
  const most = 1 + epsilonOf(about);
  const ratio = `${times(most)} the best tree's ${leafPenalty ? 'score' : hasCosts(about) ? 'cost' : 'mistakes'}`;
  const margin = hasCosts(about)
    ? `a cost of ${tolerance} per row`
    : `${bound(100 * tolerance, 'up')} percentage points`;
  const target = tolerance > 0 ? `${ratio}, or within ${margin} of it` : ratio;
  const isMet = isNearBest(certificate, about);
  const proven = (certificate?.factor ?? Infinity) <= most ? ratio : `${margin} of the best tree`;
  const usual = describeRule(described, about, {
    ...judging,
    target,
    isMet,
    conclusion: isMet ? `Certified: within ${proven}.` : `The target of ${target} is not proven.`,
    ruleClass: describeClass(about),
    remedy: certificate ? outlookOf(described, isMet) + remedyFor({ ...described, certificate }, about) : undefined,
  });
  const [low, high] = certificate?.errorRate ?? [0, 0];
  const more = forecast && describeForecast(forecast);
  const toGo = more ? ` · perhaps ${more} to go` : '';
  const left = budget - labels;
  const reach = forecast && left > 0 && left < forecast[0] ? ` The budget has ${amount(left)} left.` : '';
  const outlook = more
    ? [`To prove that no tree of this kind is much better takes, at a guess, ${more} more answers.${reach}`]
    : [];
  const floor = forecast && !isMet ? describeFloor(described, about) : undefined;
  return {
    ...usual,
    progress: progressLineOf(
      described,
      `${count(openRows, 'open row')} · proven: ${nearnessSoFar(certificate)}${toGo}`,
    ),
    warnings: [...usual.warnings, ...(floor && described.stopped === 'budget' ? [floor] : [])],
    steps: [...usual.steps, ...(isMet && high - low > WIDE && about.checkShare !== 0 ? [FOR_NARROWER] : [])],
    worthGoingOn: !isMet && isBestPoor(described) ? ['No.'] : [...usual.worthGoingOn, ...outlook],
    advice:
      certificate && forecast
        ? { text: floor ?? adviceFor(described, about), isUrgent: budget === Infinity && isOutOfReach(described) }
        : undefined,
  };
}

/** The excess is for each row, and the error for each that can be labelled. */
function isBestPoor({ certificate, skips = 0, labels = 0 }: Described): boolean {
  const { costRate, leafPenalty, errorRate = [0], excessRate } = certificate ?? {};
  return (
    !costRate && !leafPenalty && errorRate[0] - (excessRate ?? Infinity) / (1 - skips / (labels + 1)) > POOR_ERROR_RATE
  );
}

function outlookOf(described: Described, isMet: boolean): string {
  const isLittleBehind = (described.certificate?.factor ?? Infinity) <= LITTLE_BEHIND;
  if (isBestPoor(described) || isLittleBehind)
    return `Even the best tree of this class is ${isBestPoor(described) ? 'poor' : 'little better'}, so more labels will not mend that. `;
  // A loose target leaves room for a far better tree.
  return isMet ? 'The target was loose, so a smaller --epsilon or --tolerance may help. ' : '';
}

function nearnessSoFar(certificate: Certificate | null): string {
  const { factor = null, excessRate = null, costRate } = certificate ?? {};
  if (excessRate === null || (!costRate && excessRate > 0.5)) return 'nothing yet';
  const excess = costRate ? `${bound(excessRate, 'up')} per row` : `${bound(100 * excessRate, 'up')} points`;
  return `within ${isTelling(factor) ? `${times(factor)} and ` : ''}${excess} of the best`;
}

/** Whether the middle of the forecast is past a third of the table. */
function isOutOfReach({ labels = 0, rows = 0, forecast = [0, 0] }: Described): boolean {
  return labels + Math.sqrt(forecast[0] * forecast[1]) > rows / 3;
}

function adviceFor(described: Described, about: About): string {
  const { depth = 2, distinctFeatures, bins, leafPenalty } = about;
  const isMostlyOpen = staysOpen(described, about);
  const ways = [
    isMostlyOpen && depth > 1 && 'a smaller --depth',
    isMostlyOpen && depth > 1 && !distinctFeatures && '--distinct-features',
    isMostlyOpen && depth > 1 && !leafPenalty && '--leaf-penalty',
    isMostlyOpen && !bins && '--bins',
    'a larger --epsilon',
  ];
  const cheaper = `${ways.filter(Boolean).join(', ')} or a --tolerance`;
  const more = describeForecast(described.forecast ?? [0, 0]);
  return `${more ? `At a guess, the target needs ${more} more labels` : 'The target may need many more labels'}. It is cheaper with ${cheaper}.`;
}

/** A rival with a split to spare keeps rows open. A smaller class takes that away. */
function staysOpen({ openRows = 0, labels = 0, rows = 0 }: Described, about: About): boolean {
  return openRows + labels > rows / 2 && (about.class ?? 'trees') === 'trees';
}

/**
 * A rival may flip any thin slab, and to see that none gains ε × the best error takes ln(1/δ) ÷ that many labels.
 * Undefined unless that is most of what the target costs. The tolerance is what is proven by now, with room for other luck.
 */
function describeFloor(described: Described, about: About): string | undefined {
  const { certificate, estimate, forecast = [0, 0], labels = 0 } = described;
  const { delta = 1, excessRate, costRate, leafPenalty, errorRate = [0, 1] } = certificate ?? {};
  if (!staysOpen(described, about) || errorRate[1] > FEW_MISTAKES) return undefined;
  const rate = estimate?.errorRate;
  if (costRate || leafPenalty || typeof rate !== 'number' || typeof excessRate !== 'number') return undefined;
  const floor = -Math.log(delta) / Math.max(epsilonOf(about) * rate, about.tolerance ?? 0);
  if (floor < Math.max(2 * labels, forecast[0]) || floor === Infinity) return undefined;
  const tolerance = TOLERANCES.find((own) => own >= TOLERANCE_ROOM * excessRate);
  return `The rule makes few mistakes, and to prove it within a factor of the best takes ${describeForecast([floor, floor])} labels at the least.${tolerance ? ` With --tolerance ${tolerance}, about as many as so far would do.` : ''}`;
}
