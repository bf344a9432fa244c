import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

export interface Axis {
  label: string;
  /** A logarithmic axis leaves out the points that are not above 0. */
  log?: boolean;
  /** By default the range of the data. */
  domain?: [number, number];
  ticks?: number[];
  format?: (value: number) => string;
}

export interface Series {
  /** A name has one colour in all the panels of a figure. */
  name: string;
  points: [x: number, y: number][];
  /** A dashed line without dots, for a bound or a guide. */
  dashed?: boolean;
}

export interface LinePanel {
  title: string;
  x: Axis;
  y: Axis;
  series: Series[];
}

export interface HeatPanel {
  title: string;
  x: { label: string; names: string[] };
  y: { label: string; names: string[] };
  /** `values[row][column]`, the top row first. */
  values: number[][];
  /** The values shown as red, as neutral and as blue. */
  scale: [bad: number, neutral: number, good: number];
  format: (value: number) => string;
}

const WIDTH = 420;
const HEIGHT = 300;
const PADDING = 8;
const TITLE_HEIGHT = 30;
const LEGEND_LINE = 22;
const FONT_SIZE = 12;
/** Generous, since the reader's font is not known. */
const LETTER_WIDTH = 0.6 * FONT_SIZE;
const INK = '#1f2328';
/** Okabe and Ito's colours, which the colour-blind can tell apart. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#555555'];
const DASHES = '5 4';

const { document } = parseHTML('<html></html>');
const FRAME = { document, width: WIDTH, height: HEIGHT, marginTop: 10, marginLeft: 62, marginBottom: 44 };
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 }).format;

/** The text of an SVG file: line plots, `columns` to a row, over one legend. */
export function linePlot(panels: readonly LinePanel[], columns = 2): string {
  const named = [...new Map(panels.flatMap(({ series }) => series.map((one) => [one.name, one] as const))).values()];
  const colourOf = (name: string): string => COLOURS[named.findIndex((one) => one.name === name) % COLOURS.length];
  const drawn = panels.map(({ title, x, y, series }) => {
    const shown = series.map((one) => ({
      ...one,
      points: one.points.filter(([a, b]) => !(x.log && a <= 0) && !(y.log && b <= 0)),
    }));
    const points = shown.flatMap((one) => one.points);
    const lines = shown.flatMap(({ name, points, dashed }) => [
      Plot.line(points, { stroke: colourOf(name), strokeWidth: 1.8, strokeDasharray: dashed ? DASHES : undefined }),
      dashed ? null : Plot.dot(points, { fill: colourOf(name), r: 2.8 }),
    ]);
    const [xs, ys] = [points.map(([a]) => a), points.map(([, b]) => b)];
    const [across, up] = [axisOf(x, xs), axisOf(y, ys)];
    const marks = [Plot.axisX(across.axis), Plot.axisY(up.axis), ...lines];
    return { title, svg: Plot.plot({ ...FRAME, x: across.scale, y: up.scale, marks }) };
  });
  return figure(
    drawn,
    columns,
    named.map(({ name, dashed }) => ({ name, dashed, colour: colourOf(name) })),
  );
}

/** The text of an SVG file: grids of coloured cells, each with its value written in it. */
export function heatMap(panels: readonly HeatPanel[], columns = 2): string {
  const drawn = panels.map(({ title, x, y, values, scale, format }) => {
    const cells = values.flatMap((row, i) => row.map((value, j) => ({ x: x.names[j], y: y.names[i], value })));
    const band = ({ label, names }: HeatPanel['x']): Plot.ScaleOptions => ({
      type: 'band',
      label,
      domain: names,
      tickSize: 0,
      padding: 0.04,
    });
    const svg = Plot.plot({
      ...FRAME,
      x: band(x),
      y: band(y),
      color: { type: 'linear', domain: scale, range: ['#ef8a62', '#f4f4f4', '#67a9cf'], clamp: true },
      marks: [
        Plot.cell(cells, { x: 'x', y: 'y', fill: 'value' }),
        Plot.text(cells, { x: 'x', y: 'y', text: ({ value }) => format(value) }),
      ],
    });
    return { title, svg };
  });
  return figure(drawn, columns, []);
}

function axisOf(
  { label, log, domain, ticks, format }: Axis,
  values: readonly number[],
): { scale: Plot.ScaleOptions; axis: Plot.AxisXOptions & Plot.AxisYOptions } {
  const [low, high] = domain ?? [Math.min(...values), Math.max(...values)];
  const at = ticks ?? (log ? logTicks(low, high) : 6);
  return {
    scale: { type: log ? 'log' : 'linear', domain: [low, high], inset: 8, grid: true, ticks: at },
    // A logarithmic scale would blank some of the labels that `tickFormat` gives.
    axis: { label, labelAnchor: 'center', labelArrow: 'none', ticks: at, text: format ?? ((tick) => compact(tick)) },
  };
}

/** Powers of ten, and their doubles and fivefolds too on a short axis. */
function logTicks(low: number, high: number): number[] {
  const steps = high / low < 300 ? [1, 2, 5] : [1];
  const ticks: number[] = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power++)
    ticks.push(...steps.map((step) => Number(`${step}e${power}`)));
  return ticks.filter((tick) => tick >= low && tick <= high);
}

/** Lays the panels out on a white card, so that the figure reads the same on a dark page. */
function figure(
  panels: readonly { title: string; svg: { innerHTML: string } }[],
  mostColumns: number,
  legend: readonly { name: string; dashed?: boolean; colour: string }[],
): string {
  const columns = Math.min(mostColumns, panels.length);
  const width = columns * WIDTH + PADDING;
  const parts = panels.map(({ title, svg }, i) => {
    const [left, top] = [
      (i % columns) * WIDTH + PADDING,
      Math.floor(i / columns) * (TITLE_HEIGHT + HEIGHT) + TITLE_HEIGHT,
    ];
    const heading = `<text x="${(WIDTH + FRAME.marginLeft - 20) / 2}" y="-6" font-weight="bold">${escaped(title)}</text>`;
    const marks = svg.innerHTML.replace(/<style>.*?<\/style>/s, '').replace(/\d+\.\d{6,}/g, (x) => (+x).toFixed(2));
    return `<g transform="translate(${left},${top})" text-anchor="middle">${heading}${marks}</g>`;
  });
  let [x, y] = [FRAME.marginLeft, Math.ceil(panels.length / columns) * (TITLE_HEIGHT + HEIGHT) + LEGEND_LINE];
  for (const { name, dashed, colour } of legend) {
    const length = 46 + LETTER_WIDTH * name.length;
    if (x > FRAME.marginLeft && x + length > width) [x, y] = [FRAME.marginLeft, y + LEGEND_LINE];
    const stroke = `stroke="${colour}" stroke-width="2.5"${dashed ? ` stroke-dasharray="${DASHES}"` : ''}`;
    parts.push(`<path d="M${x},${y - 4}h23" ${stroke}/><text x="${x + 29}" y="${y}">${escaped(name)}</text>`);
    x += Math.ceil(length);
  }
  const height = y + (legend.length > 0 ? 14 : 10 - LEGEND_LINE);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" color="${INK}" fill="${INK}" font-family="system-ui, sans-serif" font-size="${FONT_SIZE}">`,
    `<title>${escaped(panels.map(({ title }) => title).join('; '))}</title>`,
    `<rect width="${width}" height="${height}" rx="6" fill="#fff"/>`,
    ...parts,
    '</svg>\n',
  ].join('\n');
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
