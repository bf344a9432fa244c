import { html } from 'hono/html';
import { amount, bound, chance, times } from '../../base/figures.js';
import { count } from '../../base/text.js';
import type { Certificate } from '../../contract/certificate.js';
import { goalOf } from '../../contract/goal.js';
import type { LearnerOptions } from '../../contract/options.js';
import type { Learned } from '../../contract/origin.js';
import { runsCaveat } from '../../words/caveats.js';
import { describeClass } from '../../words/describe-class.js';
import { between, claimsOf, coverageOf, findingsOf, STOP_REASONS, verdictOf } from '../../words/proof.js';
import { coursePlot } from './course-plot.js';
import { facts, list, type Markup, type Sections, verdict } from './parts.js';
import { commandOf } from './repeat.js';

export function learnedSections(origin: Learned): Sections {
  const { labels, rows, stopped, certificate, audit } = origin;
  const options = { ...origin, audit: origin.audited };
  const summary = `Learned from ${count(labels, 'answer')} about a table of ${count(rows, 'row')}. The run stopped because ${STOP_REASONS[stopped]}.`;
  if (!certificate) {
    const body = html`<p>Nothing is proven of this tree: neither its error rate, nor how near it is to the best.</p>`;
    return { summary, verdict: verdict(false, 'No certificate', body), rest: repeating(origin) };
  }
  const isCertified = stopped === 'certified';
  const opening = `With probability at least ${chance(certificate.delta)},`;
  const heading = isCertified ? 'Certified' : `The target of ${goalOf(options).target} is not proven`;
  const finding =
    audit &&
    verdict(
      audit.verdict === 'certified',
      verdictOf(audit),
      html`<p>${opening} the audited rule</p>${list(findingsOf(audit))}`,
    );
  const claims = claimsOf({ ...certificate, recall: undefined });
  return {
    summary,
    verdict: html`${finding}${verdict(isCertified, heading, html`<p>${opening} this tree</p>${list(claims)}`)}`,
    rest: html`${rates(certificate)}${scope(origin, options, certificate)}${course(origin)}${repeating(origin)}`,
  };
}

/** A model lists only the names of its class's columns, so they are described as if all had thresholds. */
export function classOf(options: LearnerOptions): string[] {
  return describeClass(
    options,
    (options.features ?? []).map((name) => ({ name, kind: 'number', role: 'feature' })),
  );
}

function rates({ errorRate, precision, recall, costRate }: Certificate): Markup {
  const range = (interval: readonly number[]): string => between(interval, 100, '%').replace(/^of /, '');
  return html`<h2>How good the tree is</h2>
    ${facts({
      'Error rate': range(errorRate),
      'Cost per row': costRate && between(costRate).replace(/^of /, ''),
      Precision: precision === null ? 'none, as the tree calls no row 1' : precision && range(precision),
      Recall: recall && range(recall),
    })}
    <p class="quiet">These intervals are for the whole table, and hold together with the certificate. Rates among the rows
    that were asked about would mislead, as those were chosen for being hard.</p>`;
}

function scope({ skips, known, project }: Learned, options: LearnerOptions, certificate: Certificate): Markup {
  return html`<h2>What the certificate covers</h2>
    ${list([
      ...classOf(options),
      coverageOf(skips > 0, certificate),
      'The probability is over the random choice of rows. Nothing is assumed about the data or the noise.',
      'It holds at whatever point the run stopped, and for whatever reason.',
      known.length > 0 &&
        `${count(known.length, 'label')} known beforehand helped to choose the tree. The proof rests on fresh draws.`,
    ])}
    <h3>It does not cover</h3>
    ${list([
      'Other rows, such as future ones.',
      'Whether the answers were right. Mistakes are counted against the answers as given.',
      'Deeper trees, other columns or other kinds of model, which may do better.',
      skips > 0 &&
        `Rows that cannot be labelled. ${count(skips, 'row was', 'rows were')} skipped, and such rows count ${certificate.skipsCountAsZero ? 'as 0' : 'against no tree'}.`,
      'Picking the best of several runs: each has its own chance of a false statement.',
      ...(project ? runsCaveat(project) : []),
      Boolean(project?.corrections) &&
        `Rechecking only the rows that the tree got wrong. ${count(project?.corrections ?? 0, 'answer was', 'answers were')} changed afterwards.`,
    ])}`;
}

function course({ course: points, certificate }: Learned): Markup {
  if (points.length < 2) return html``;
  const [scale, unit] = certificate?.costRate ? [1, 'cost per row'] : [100, 'percentage points'];
  const lines = points.map(
    ({ labels, factor, excessRate }) =>
      html`<tr><td>${amount(labels)}</td><td>${bound(scale * excessRate, 'up')}</td><td>${factor === null ? 'none yet' : times(factor)}</td></tr>`,
  );
  return html`<h2>The course of the run</h2>
    <p>How far above the best tree the tree of the moment was proven to be, at most.</p>
    <figure>${coursePlot(points, scale, unit)}</figure>
    <details><summary>As a table</summary><table><tr><th>Labels</th><th>Excess, ${unit}</th><th>Factor</th></tr>${lines}</table></details>`;
}

function repeating(origin: Learned): Markup {
  const { seed, engine, project, features, known, earlierBudgets, laterLookaheads } = origin;
  const hasHistory = known.length + earlierBudgets.length + laterLookaheads.length > 0;
  return html`<h2>To repeat it</h2>
    ${facts({
      Seed: seed,
      "Learner's version": engine,
      "Table's fingerprint": project?.table,
      Columns: features?.join(', '),
      'Earlier budgets':
        earlierBudgets.length > 0 &&
        earlierBudgets.map((x) => (x < Number.MAX_SAFE_INTEGER ? amount(x) : 'none')).join('; '),
    })}
    <p>${
      hasHistory
        ? 'These were the settings. The run also depends on its known labels and on changes along the way, which the model and the project hold.'
        : 'With the same table and the same answers, this gives the same run:'
    }</p>
    <pre>${commandOf(origin)}</pre>
    <p>The model file lists every answer. With the run's project, this checks the certificate and asks nothing:</p>
    <pre>asktree verify MODEL TABLE --project DIR</pre>`;
}
