import { amount, bound, chance, percent } from '../base/figures.js';
import { count } from '../base/text.js';
import type { Certificate, RunResult } from '../run/statement.js';
import { costsFor, goOnFor, remedyFor, stepsForPeople } from './advice.js';
import { classTablesOf, describeUnseen } from './classes.js';
import { describeLoss } from './describe-class.js';
import type { About, Described, Description, Measured, Verdict } from './description.js';
import { type Grade, gradeOf } from './grade.js';
import { guessAt, roughly, tallyOf } from './guesses.js';
import { between, coverageOf, futureOf, nearnessOf, runsCaveat, THIS_TABLE_ONLY } from './proof.js';
import { nameOf, qualityOf, ratesTableOf } from './quality.js';
import { type Judging, verdictOf } from './verdict.js';
/** What a goal says for itself. The rest is the same for every rule that has been measured. */
export interface Particulars extends Judging, Pick<Description, 'target' | 'conclusion'> {
  /** Whether the target is proven. */
  isMet: boolean;
  /** What the rule was chosen from, and how mistakes count. */
  ruleClass: string[];
  /** What can be done about a poor rule, if not what suits the run's own signs. */
  remedy?: string;
  /** To follow "stopped because", where the usual reason does not fit. */
  ends?: Partial<typeof ENDS>;
}

export const ENDS: Record<RunResult['stopped'], string> = {
  certified: 'the target was proven',
  budget: 'the budget was spent',
  interrupted: 'it was interrupted',
  failed: 'of a failure',
  finished: 'the method came to its end',
};
export const FOR_NARROWER = 'For narrower ranges, measure the saved rule with asktree check.';
/** Above this share of skips, the reader should know how they count. */
const MANY_SKIPS = 0.2;
/** Early in a run that is under way, it is no news that a class has not turned up. */
const LABELS_TO_MISS_A_CLASS = 100;

export function describeRule(described: Described, about: About, own: Particulars): Description {
  const { certificate, stopped = 'interrupted', labels = 0, skips = 0 } = described;
  const { target, subject = 'The rule' } = own;
  const verdict = verdictOf(described, about, own);
  const measured = certificate && { ...described, certificate };
  const { summary = [], gist = [], claims = [] } = measured ? qualityOf(measured, about, subject) : {};
  const grade = measured ? gradeOf(measured, about) : 'unknown';
  const [low, high] = certificate?.errorRate ?? [0, 1];
  const isPoor = grade === 'poor' || grade === 'useless';
  const steps = [
    ...stepsForPeople(about),
    measured && !isPoor && stopped !== 'interrupted' && costsFor(measured, about),
    measured && isPoor && (own.remedy ?? remedyFor(measured, about)),
    stopped === 'budget' && goOnFor('a surer result', described, about),
  ];
  const rowsCovered = [...coverageOf(described), ...runsCaveat(about.project), ...describeLag(described, own.isMet)];
  const warnings = [
    skips > MANY_SKIPS * labels &&
      `${percent(skips, labels)} of the answers were skips, ${certificate?.leavesOutSkips ? 'and the rates say nothing of such rows' : 'which count as no mistake. Among the rows that can be labelled, the error rate is higher'}.`,
    ...(labels >= LABELS_TO_MISS_A_CLASS || stopped !== 'interrupted' ? describeUnseen(described.unseenClasses) : []),
  ];
  return {
    verdict,
    progress: progressLineOf(described),
    summary,
    rates: measured ? { ...ratesTableOf(measured, about), subject, gist } : undefined,
    proofs: certificate
      ? [{ opening: openingOf(certificate, subject), claims: [...claims, ...nearnessOf(certificate)] }]
      : [],
    target,
    conclusion: certificate ? own.conclusion : whyNoCertificate(described),
    tables: measured ? classTablesOf(measured, about.labelNames ?? []) : [],
    findings: [],
    scope: certificate ? [...own.ruleClass, ...rowsCovered, futureOf(described)] : [],
    caveats: certificate
      ? [
          // "The best tree" means nothing without its class.
          ...(own.isMet && certificate.excessRate !== null ? own.ruleClass : describeLoss(about)),
          ...(certificate.assumesKnownRandom
            ? ['This assumes that the known labels are a uniform random sample.']
            : []),
          ...rowsCovered,
          THIS_TABLE_ONLY,
        ]
      : [],
    warnings: certificate ? warnings.filter((warning) => typeof warning === 'string') : [],
    steps: certificate ? steps.filter((step) => typeof step === 'string') : [],
    howSure:
      certificate && high - low < 1
        ? `With ${chance(certificate.delta)} confidence, ${assumptionOf(certificate)}the rule has an error rate ${between([low, high], 100, '%')} on this table.`
        : 'Nothing is known for sure so far.',
    worthGoingOn: measured ? [worthOf(measured, grade, verdict, about, own.isMet)] : [],
    whyStopped: { ...ENDS, ...own.ends }[stopped],
    asked: askedOf(described, about),
    spending: spendingOf(described, about),
  };
}

export function openingOf(certificate: Certificate, subject: string): string {
  return `With probability at least ${chance(certificate.delta)}, ${assumptionOf(certificate)}${subject[0].toLowerCase()}${subject.slice(1)}`;
}

export function assumptionOf({ assumesKnownRandom }: Certificate): string {
  return assumesKnownRandom ? 'and if the known labels are a uniform random sample, ' : '';
}

/** The labels so far, and the rule's error. */
export function progressLineOf({ labels = 0, certificate, estimate }: Described, proven?: string): string {
  const rate = guessAt('errorRate', estimate, certificate?.errorRate ?? [0, 1]);
  const wrong = rate === undefined ? tallyOf('errorRate', estimate)?.concat(' random rows') : `about ${roughly(rate)}`;
  const range = certificate && `proven: ${between(certificate.errorRate, 100, '%')}`;
  return [count(labels, 'label'), wrong && `${wrong} wrong`, proven ?? range].filter(Boolean).join(' · ');
}

export function whyNoCertificate({ labels = 0, skips = 0, failed = 0 }: Described): string {
  if (labels > 0 && skips === labels) return 'No certificate: every answer was a skip.';
  if (labels > 0 && skips + failed >= labels) return 'No certificate: the oracle gave no row a label.';
  return 'No certificate: the table could not be confirmed as unchanged.';
}

function worthOf({ certificate }: Measured, grade: Grade, { tone }: Verdict, about: About, isMet: boolean): string {
  if (isMet) return 'The target is reached, and the last few answers end the run.';
  const worst = certificate.costRate
    ? `a cost of up to ${bound(certificate.costRate[1], 'up')} per row`
    : `an error rate of up to ${bound(100 * certificate.errorRate[1], 'up')}%`;
  const answer = {
    bad: about.check ? 'Only if you need to be surer.' : 'Perhaps. A better rule is not ruled out.',
    unsure:
      grade === 'unknown'
        ? 'Yes. It is too early to judge the rule.'
        : `Yes. The rule could still turn out ${about.check?.promise ? 'to break its promise' : 'no better than a fixed answer'}.`,
    good: `Only if you need to be surer. If you can live with ${worst}, you can use the rule now.`,
  }[tone];
  return `${answer} More answers narrow the range${about.check ? '' : ', and may improve the rule'}.`;
}

export function askedOf(
  { labels = 0, rows = 0, skips = 0, failed = 0, trace }: Described,
  { known = [] }: About,
): string {
  const parts = [
    `Asked about ${amount(labels)} of ${count(rows, 'row')} (${percent(labels, rows)})`,
    skips > 0 && `${amount(skips)} of them skipped${trace ? ' and counted as 0' : ''}`,
    failed > 0 && `${amount(failed)} of them failed`,
    known.length > 0 && `beside ${count(known.length, 'known label')}`,
  ];
  return `${parts.filter(Boolean).join(', ')}.`;
}

function describeLag({ labels = 0, asOf = labels, promise, audit }: Described, isMet: boolean): string[] {
  if (asOf >= labels || isMet || audit || promise) return [];
  return [`The rule and its figures are as of ${amount(asOf)} labels. The later answers count once the run goes on.`];
}

function spendingOf({ checks, promise, answersByClass = [] }: Described, about: About): string[] {
  const use = promise ? 'were random draws that tested or measured rules' : 'were checks, which only measure the rule';
  const given = answersByClass.map((answers, label) => `${amount(answers)} × ${nameOf(label, about)}`);
  return [
    ...(checks && !about.check ? [`${amount(checks)} ${use}.`] : []),
    ...(answersByClass.some(Boolean) ? [`By class: ${given.join(', ')}.`] : []),
  ];
}
