import type { ComponentChildren } from 'preact';

const SIZE = { width: 300, height: 190 };
/** Where marks may go. */
export const PLOT = { left: 42, right: SIZE.width - 10, top: 8, bottom: SIZE.height - 22 };
const LONGEST_TICK = 7;

export type Ticks = { at: number; text: string }[];

interface Props {
  /** What the picture shows, for those who cannot see it. */
  description: string;
  xTicks: Ticks;
  yTicks: Ticks;
  children: ComponentChildren;
}

export function Chart({ description, xTicks, yTicks, children }: Props) {
  const cut = (text: string): string => (text.length > LONGEST_TICK ? `${text.slice(0, LONGEST_TICK - 1)}…` : text);
  return (
    <svg class="chart" viewBox={`0 0 ${SIZE.width} ${SIZE.height}`} role="img" aria-label={description}>
      {yTicks.map(({ at, text }) => (
        <g key={at}>
          <path class="grid" d={`M${PLOT.left} ${at}H${PLOT.right}`} />
          <text x={PLOT.left - 6} y={at} dy="0.35em" text-anchor="end">
            {cut(text)}
          </text>
        </g>
      ))}
      {xTicks.map(({ at, text }) => (
        <text key={at} x={at} y={PLOT.bottom + 16} text-anchor="middle">
          {cut(text)}
        </text>
      ))}
      {children}
    </svg>
  );
}
