import { type ScaleLinear, scaleLinear } from 'd3-scale';
import type { ComponentChildren } from 'preact';

const SIZE = { width: 300, height: 195 };
/** Where marks may go. */
export const PLOT = { left: 50, right: SIZE.width - 10, top: 8, bottom: SIZE.height - 27 };
const LEAST_ANSWERS_SHOWN = 50;
const LONGEST_TICK = 7;
/** The room that a label needs: for each character, from above, and between two labels. */
const TEXT = { character: 7.5, line: 14, gap: 6 };

export type Ticks = { at: number; text: string }[];

interface Props {
  /** What the picture shows, for those who cannot see it. */
  description: string;
  xTicks: Ticks;
  yTicks: Ticks;
  children: ComponentChildren;
}

export function Chart({ description, xTicks, yTicks, children }: Props) {
  return (
    <svg class="chart" viewBox={`0 0 ${SIZE.width} ${SIZE.height}`} role="img" aria-label={description}>
      {thinned(yTicks, () => TEXT.line).map(({ at, text }) => (
        <g key={at}>
          <path class="grid" d={`M${PLOT.left} ${at}H${PLOT.right}`} />
          <text x={PLOT.left - 6} y={at} dy="0.35em" text-anchor="end">
            {cut(text)}
          </text>
        </g>
      ))}
      {thinned(xTicks, (text) => cut(text).length * TEXT.character + TEXT.gap).map(({ at, text }) => (
        <text key={at} x={at} y={PLOT.bottom + 21} text-anchor="middle">
          {cut(text)}
        </text>
      ))}
      {children}
    </svg>
  );
}

export function answersScale(answers: number): ScaleLinear<number, number> {
  return scaleLinear([0, Math.max(LEAST_ANSWERS_SHOWN, answers * 1.08)], [PLOT.left, PLOT.right]);
}

function cut(text: string): string {
  return text.length > LONGEST_TICK ? `${text.slice(0, LONGEST_TICK - 1)}…` : text;
}

/** Every nth tick, for the least n at which neighbours neither touch nor read the same. */
function thinned(ticks: Ticks, sizeOf: (text: string) => number): Ticks {
  const areApart = (a: Ticks[number], b: Ticks[number]): boolean =>
    Math.abs(a.at - b.at) >= (sizeOf(a.text) + sizeOf(b.text)) / 2 && cut(a.text) !== cut(b.text);
  for (let step = 1; ; step++) {
    const kept = ticks.filter((_, i) => i % step === 0);
    if (kept.every((tick, i) => i === 0 || areApart(kept[i - 1], tick))) return kept;
  }
}
