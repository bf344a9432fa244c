// What to do next. Each step names flags and values that can be typed as they stand, and a test follows it.

import { shellWord } from '../base/flags.js';
import { clamp } from '../base/interval.js';
import { hasCosts, MOST_LEAVES } from '../run/options.js';
import { isPoorAgreement, isTellingAgreement } from './agreement.js';
import type { About, Described, Measured } from './description.js';
import { nameOf } from './quality.js';

export const GO_ON = 'With the same --project, no answer is paid for twice.';

/** A wider forecast helps nobody to decide. */
const WIDEST_FORECAST = 4;
const USUAL_LEAVES = 32;
/** A class is rare below this share of the rows, and badly served below this recall. */
const RARE = { share: 0.2, recall: 0.5, mostCost: 100 };

/** A forecast in two digits, which is all that a guess deserves. Undefined if it is too wide to give. */
export function describeForecast([low, high]: readonly number[]): string | undefined {
  if (high > WIDEST_FORECAST * low) return undefined;
  const [from, to] = [low, high].map((labels) => labels.toLocaleString('en-US', { maximumSignificantDigits: 2 }));
  return from === to ? `about ${to}` : `${from} to ${to}`;
}

/** Less than twice the labels would hardly narrow a range. A project's budget may have gone to earlier runs too. */
export function goOnFor(gain: string, { labels = 0 }: Described, { spent = 0 }: About): string {
  return `For ${gain}, go on with --budget ${Math.max(100, 2 * labels) + spent}. ${GO_ON}`;
}

/** While they disagree, more answers or a larger rule are wasted. */
export function stepsForPeople({ agreement }: About): string[] {
  if (!agreement || !isPoorAgreement(agreement)) return [];
  return ['Agree on what the question means, and settle the disputed rows in the History of asktree label.'];
}

/** For a rule that counts all mistakes alike, and so gives up on a rare class. The cost makes both classes weigh the same. */
export function costsFor(
  { certificate, estimate, baseline, promise, labels = 0 }: Measured,
  about: About,
): string | false {
  const ones = baseline?.estimate;
  if (promise || about.check || about.audit || certificate.classes || hasCosts(about) || typeof ones !== 'number')
    return false;
  const isMissed = certificate.precision === null || (estimate?.recall ?? 1) < RARE.recall;
  if (!isMissed || ones > RARE.share || ones * labels < 1) return false;
  const cost = Number(clamp((1 - ones) / ones, [1, RARE.mostCost]).toPrecision(1));
  return `The rule misses most rows that are ${nameOf(1, about)}, which are rare. If that is the worse mistake, add --false-negative-cost ${cost}.`;
}

/** What is most likely to give a better rule than a poor one. */
export function remedyFor(measured: Measured, about: About): string {
  const { leaves, class: ruleClass = 'trees', text = [], columns = [] } = about;
  const canGrow = ruleClass === 'trees' && !about.audit && (about.method ?? 'default') === 'default';
  const unread = canGrow && columns.find(({ role }) => role === 'text');
  const moreLeaves = `--leaves ${Math.min(MOST_LEAVES, Math.max(USUAL_LEAVES, 2 * (leaves ?? 0)))}`;
  if (unread)
    return `The rule cannot read the free text. To let it, add --text ${shellWord(unread.name)}${leaves ? '' : ` ${moreLeaves}`}.`;
  const [forWords] = canGrow && text.length > 0 ? describeFewWords(about) : [];
  const own = forWords || costsFor(measured, about);
  if (own) return own;
  if (measured.seemsNoisy) return forNoise(about);
  if (canGrow && leaves !== MOST_LEAVES)
    return `A larger rule may do better: try ${moreLeaves}${leaves ? '' : ', in place of any --depth'}.`;
  if (ruleClass !== 'trees') return 'A tree may do better: leave out --class.';
  return leaves ? 'More labels or other columns may give a better rule.' : 'A greater --depth may give a better rule.';
}

/** Only a second answer to the same row can tell noise from what the table lacks. */
function forNoise({ agreement }: About): string {
  const opening = 'No larger rule seems to do much better';
  if (agreement && isTellingAgreement(agreement) && !isPoorAgreement(agreement))
    return `${opening}, and people agree. So they seem to go by something that the rule's columns lack.`;
  return `${opening}: the answers may be noisy, or rest on something that the table lacks. To tell which, have a second person answer some rows, with asktree label --twice 0.2.`;
}

/** For the start of a run too, when it can still save the labels. */
export function describeFewWords({ text = [], leaves, depth = 2 }: About): string[] {
  if (text.length === 0 || leaves) return [];
  return [
    `A tree of depth ${depth} can ask for only ${2 ** depth - 1 === 1 ? 'one word' : `${2 ** depth - 1} words`}. On text, --leaves ${USUAL_LEAVES} usually gives a better rule.`,
  ];
}
