import { html } from 'hono/html';
import { amount, chance } from '../../base/figures.js';
import type { LearnerOptions } from '../../contract/options.js';
import { classTablesOf } from '../../words/classes.js';
import { between } from '../../words/proof.js';
import { fixedAnswerOf, type Measured, roughly } from '../../words/quality.js';
import type { Markup } from './parts.js';

type Rate = number | null | undefined;

/** A rule's rates beside those of a fixed answer. A run without checks has only the ranges. */
export function rates(
  { certificate, estimate, baseline, deferredRows, skips }: Measured,
  { falseNegativeCost = 1 }: LearnerOptions,
  labelNames: readonly string[],
): Markup {
  const [, yes] = labelNames;
  const { errorRate, costRate, precision, recall, delta } = certificate;
  const range = (interval: readonly number[], scale = 100, unit = '%'): string =>
    between(interval, scale, unit).replace(/^of /, '');
  const share = (rate: Rate): string => (typeof rate === 'number' ? roughly(rate) : '–');
  const cost = (rate: Rate, factor = 1): string =>
    typeof rate === 'number' ? amount(Number((factor * rate).toPrecision(2))) : '–';
  const defers = deferredRows !== undefined;
  const hasEstimates = typeof estimate?.errorRate === 'number';
  const row = (name: string, proven: string, guess: string, fixed: string, meaning: string): Markup =>
    html`<tr><th scope="row">${name}</th><td>${proven}<small>${meaning}</small></td>${hasEstimates && html`<td>${guess}</td>${!defers && html`<td>${fixed}</td>`}`}</tr>`;
  const ones = baseline?.estimate;
  return html`<table class="rates">
    <tr><th scope="col">Measure</th><th scope="col">With ${chance(delta)} confidence</th>${hasEstimates && html`<th scope="col">Best estimate</th>${!defers && html`<th scope="col">“Always answer ${fixedAnswerOf({ labelNames })}”</th>`}`}</tr>
    ${row('Error rate', range(errorRate), share(estimate?.errorRate), share(ones), `of all rows get the wrong answer${defers ? ', once the oracle has answered the deferred ones' : ''}`)}
    ${costRate && row('Cost per row', range(costRate, 1, ''), cost(estimate?.costRate), cost(ones, falseNegativeCost), 'with each mistake at its cost')}
    ${precision && row('Precision', range(precision), share(estimate?.precision), '–', `of the rows that it calls “${yes}” are so${skips ? ', of those that can be labelled' : ''}`)}
    ${recall && row('Recall', range(recall), share(estimate?.recall), '0%', `of the rows that are “${yes}” are found`)}
    </table>
    <p class="quiet">All of these are for the whole table. The ranges are proven${hasEstimates && ', and the estimates are not'}.</p>
    ${classTables({ certificate, estimate }, labelNames)}`;
}

export function classTables(measured: Measured, labelNames: readonly string[]): Markup[] {
  return classTablesOf(measured, labelNames).map(
    ({
      caption,
      head,
      rows,
    }) => html`<div class="scroll" tabindex="0" role="group" aria-label="${caption}"><table class="classes">
      <caption>${caption}</caption>
      <tr>${head.map((name) => html`<th scope="col" dir="auto">${name}</th>`)}</tr>
      ${rows.map(([name, ...cells]) => html`<tr><th scope="row" dir="auto">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}
    </table></div>`,
  );
}
