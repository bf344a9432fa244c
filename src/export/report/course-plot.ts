import { html } from 'hono/html';
import { amount } from '../../base/figures.js';

const PLOT = { left: 56, right: 660, top: 12, bottom: 220 };
const MOST_DECADES = 5;

/** The proven excess against the labels, on a logarithmic scale. `scale` turns a rate into the unit that is shown. */
export function coursePlot(
  course: readonly { labels: number; excessRate: number }[],
  scale: number,
  unit: string,
): ReturnType<typeof html> {
  const values = course.map(({ excessRate }) => scale * excessRate);
  const high = Math.ceil(Math.log10(Math.max(...values, 1e-9)));
  const low = Math.max(
    high - MOST_DECADES,
    Math.min(high - 1, ...values.map((x) => (x > 0 ? Math.floor(Math.log10(x)) : high))),
  );
  const labels = Math.max(1, course[course.length - 1].labels);
  const x = (at: number): number => Math.round(PLOT.left + ((PLOT.right - PLOT.left) * at) / labels);
  const y = (value: number): number =>
    Math.round(PLOT.bottom - ((PLOT.bottom - PLOT.top) * (Math.max(low, Math.log10(value)) - low)) / (high - low));
  const step =
    [1, 2, 5, 10].map((k) => k * 10 ** Math.floor(Math.log10(Math.max(1, labels / 6)))).find((k) => labels / k <= 6) ??
    labels;
  const across = Array.from({ length: Math.floor(labels / step) + 1 }, (_, i) => i * step);
  const upwards = Array.from({ length: high - low + 1 }, (_, i) => 10 ** (low + i));
  const steps = course.map((point, i) =>
    i ? `H${x(point.labels)}V${y(values[i])}` : `M${x(point.labels)} ${y(values[i])}`,
  );
  return html`<svg class="plot" viewBox="0 0 680 262" role="img" aria-label="The proven bound against the labels. The table below has the same figures.">
    ${upwards.map((at) => html`<path class="grid" d="M${PLOT.left} ${y(at)}H${PLOT.right}"/><text x="${PLOT.left - 8}" y="${y(at) + 4}" text-anchor="end">${amount(at)}</text>`)}
    ${across.map((at) => html`<text x="${x(at)}" y="${PLOT.bottom + 18}" text-anchor="middle">${amount(at)}</text>`)}
    <text x="${(PLOT.left + PLOT.right) / 2}" y="258" text-anchor="middle">labels</text>
    <text transform="rotate(-90)" x="${-(PLOT.top + PLOT.bottom) / 2}" y="12" text-anchor="middle">${unit}</text>
    <path class="line" d="${steps.join('')}"/></svg>`;
}
