import { sum } from '../../base/doubles.js';
import { amount, bound, percent } from '../../base/figures.js';
import { FAILED } from '../../base/label.js';
import { count } from '../../base/text.js';
import { phraseOf, pledgesOf } from '../../run/promise.js';
import type { Certificate } from '../../run/statement.js';
import { describeForecast, GO_ON, goOnFor, stepsForPeople } from '../../words/advice.js';
import { describeAgreement, isPoorAgreement } from '../../words/agreement.js';
import { describeLoss } from '../../words/describe-class.js';
import { ENDS, openingOf, whyNoCertificate } from '../../words/describe-rule.js';
import type { About, Described, Description, TextTable, Verdict } from '../../words/description.js';
import { POOR_ERROR_RATE } from '../../words/grade.js';
import { roughly } from '../../words/guesses.js';
import { between, runsCaveat } from '../../words/proof.js';
import { nameOf } from '../../words/quality.js';
import { type Flaw, good, unsure } from '../../words/verdict.js';

/** A bill of fewer calls needs no warning. */
const COSTLY_BILL = 1000;
/** A class of which less than this share seems to be found is as good as missed. */
const POOR_RECALL = 0.5;

export function describeFill(described: Described, about: About): Description {
  const { certificate, stopped = 'interrupted', labels = 0, rows = 0, skips = 0, failed = 0, forecast } = described;
  const pledges = pledgesOf(about);
  const isMet = certificate?.promiseMet === true;
  const target = pledges.length > 0 ? phraseOf(pledges) : 'as few wrong guesses as the budget allows';
  const claims = certificate ? claimsOf(described, certificate) : [];
  const opening = certificate ? openingOf(certificate, 'The labels') : '';
  const unmet = `Promise not met: the labels are not proven to have ${target}.`;
  const conclusion = !certificate
    ? whyNoCertificate(described)
    : pledges.length === 0
      ? 'Nothing was promised. --max-error would ask until an error rate is proven.'
      : isMet
        ? `Promise met: ${target}.`
        : unmet;
  const bill = forecast && describeForecast(forecast.map((more) => labels + more))?.concat(' calls');
  const isCostly = forecast && bill && labels + forecast[1] > Math.max(COSTLY_BILL, 2 * labels);
  const toGoOn =
    bill && !isMet
      ? `The promise is likely to take ${bill} in all. To keep it, go on with --budget none. ${GO_ON}`
      : goOnFor('better labels', described, about);
  const beyond = forecast && labels + forecast[0] > (about.budget ?? Infinity) ? ', which is more than the budget' : '';
  const known = about.known?.filter(({ label }) => label !== FAILED).length ?? 0;
  const guesses =
    sum(described.classes?.map((own) => own.rows) ?? []) > 0 ? Math.max(0, rows - labels - known + failed) : undefined;
  const hasFailures = failed > 0 && !isMet && pledges[0]?.kind === 'error' && stopped === 'finished';
  return {
    verdict: verdictOnLabels(described, about, unmet),
    progress: `${count(labels, 'label')} · ${stageOf(described, pledges.length > 0)}${bill ? ` · ${bill} in all, at a guess` : ''}`,
    summary: [
      `The bill: ${count(labels, 'call')} for ${count(rows, 'row')} (${percent(labels, rows)})${known > 0 ? `, beside ${count(known, 'known label')}` : ''}.` +
        (guesses === undefined ? '' : ` ${count(guesses, 'label is a guess', 'labels are guesses')}.`),
    ],
    proofs: claims.length > 0 ? [{ opening, claims }] : [],
    target,
    conclusion,
    tables: classTableOf(described, about),
    findings: [],
    scope: certificate
      ? [
          ...describeLoss(about),
          ...(skips > 0
            ? [
                `${count(skips, 'row was', 'rows were')} skipped, and left blank. Rates leave out the rows that would be skipped.`,
              ]
            : []),
          ...(failed > 0
            ? [`The oracle failed on ${count(failed, 'row')}. Such rows keep their guess, and count as wrong.`]
            : []),
          "This covers this table, and takes the oracle's answers as right.",
          ...runsCaveat(about.project),
        ]
      : [],
    warnings: hasFailures ? ['The rows that the oracle failed on seem to leave no room for this error rate.'] : [],
    steps: [...stepsForPeople(about), ...(certificate && stopped === 'budget' ? [toGoOn] : [])],
    advice:
      isCostly && stopped === 'interrupted'
        ? { text: `The whole bill is likely to be ${bill}${beyond}.`, isUrgent: true }
        : undefined,
    howSure: claims.length > 0 ? `${opening} ${claims.join(', and ')}.` : 'Nothing is known for sure so far.',
    worthGoingOn:
      isMet || stopped !== 'interrupted'
        ? []
        : [
            'Yes. Each answer teaches the guide, tests it or replaces a guess.',
            ...(bill ? [`The whole bill is likely to be ${bill}.`] : []),
          ],
    whyStopped: { ...ENDS, certified: 'the promise was proven', finished: 'no further answer seemed of use' }[stopped],
    spending: described.checks
      ? [`${amount(described.checks)} of the calls were random draws that tested the guesses.`]
      : [],
  };
}

function claimsOf({ estimate }: Described, { errorRate, precision, recall }: Certificate): string[] {
  const guess =
    typeof estimate?.errorRate === 'number' && errorRate[0] > 0 ? ` (about ${roughly(estimate.errorRate)})` : '';
  const rates = [['precision', precision] as const, ['recall', recall] as const].filter(
    ([, range]) => Number(range?.[0]) > 0,
  );
  return [
    ...(errorRate[1] - errorRate[0] < 1 ? [`have an error rate ${between(errorRate, 100, '%')}${guess}`] : []),
    ...rates.map(([name, range]) => `have a ${name} of at least ${bound(100 * Number(range?.[0]), 'down')}%`),
  ];
}

function stageOf({ certificate, classes, promise }: Described, hasPromise: boolean): string {
  if (promise?.met) return 'promise met';
  const [low, high] = certificate?.errorRate ?? [0, 1];
  if (!classes) return 'learning';
  return high - low < 1 && !hasPromise ? `error rate ${between([low, high], 100, '%')}` : 'testing the guesses';
}

function verdictOnLabels(described: Described, about: About, unmet: string): Verdict {
  const { certificate, promise, stopped = 'interrupted', classes = [], rows = 0 } = described;
  const { agreement } = about;
  const isOver = stopped !== 'interrupted';
  const missed = classes.flatMap(({ recall }, label) =>
    recall !== null && recall < POOR_RECALL ? nameOf(label, about) : [],
  );
  const absent = classes.flatMap((own, label) => (own.rows === 0 ? nameOf(label, about) : []));
  const flaws: (Flaw | false | undefined)[] = [
    isOver && promise?.met === false && ['Promise not met', unmet.replace(/^.*?: t/, 'T')],
    isOver &&
      promise?.kind === 'recall' &&
      classes[0]?.rows <= (described.labels ?? 0) + (about.known?.length ?? 0) &&
      classes[1].rows > rows / 2 &&
      classes[0].recall !== 1 && [
        'Every guess is a 1',
        `No cut-off could be proven, so every row without an answer is marked ${nameOf(1, about)}.`,
      ],
    Number(certificate?.errorRate[0]) > POOR_ERROR_RATE && [
      'Often wrong',
      `More than ${amount(100 * POOR_ERROR_RATE)}% of the labels are wrong.`,
    ],
    isOver && absent.length > 0 && ['A class is never given', `No row is labelled ${absent.join(' or ')}.`],
    isOver &&
      missed.length > 0 && [
        'Much of a class is missed',
        `At a guess, under half of the rows that are ${missed.join(' or ')} are labelled so.`,
      ],
    agreement && isPoorAgreement(agreement) && ['People disagree on the answers', describeAgreement(agreement)],
  ];
  const found = flaws.filter((flaw) => Array.isArray(flaw));
  if (found.length > 0) return { headline: found[0][0], tone: 'bad', reasons: found.map(([, reason]) => reason) };
  if (!certificate) return unsure(isOver ? 'Nothing is proven' : 'Not known yet');
  if (promise) return promise.met ? good('Promise met') : unsure('Not proven yet');
  return certificate.errorRate[1] <= POOR_ERROR_RATE
    ? good('Labelled and measured')
    : unsure(isOver ? 'Labelled, but perhaps often wrong' : 'Not known yet');
}

function classTableOf({ classes }: Described, { labelNames }: About): TextTable[] {
  if (!classes) return [];
  const lines = classes.map(({ rows, recall }, label) => [
    labelNames?.[label] ?? String(label),
    amount(rows),
    recall === null ? '–' : shortOfAll(recall),
  ]);
  const caption = "The rows with each label. The recall is the guide's estimate, and has no proof.";
  return [{ caption, head: ['Class', 'Rows', 'Recall'], rows: lines }];
}

/** An estimate must not read as perfect. */
function shortOfAll(recall: number): string {
  return recall > 0.99 && recall < 1 ? 'over 99%' : roughly(recall);
}
