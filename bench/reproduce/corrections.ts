import { algorithm1LabelBound, gridThetaBounds, treeVcBound, vcSampleSize } from 'asktree/published';
import { CONSTANTS_3, type Experiment, GOAL, PAPER_ROWS } from './experiment.js';
import type { Cell } from './page.js';
import { grid, thetaZero } from './points.js';

/** The figures behind the page's corrections: what the text gives, beside what it should be compared with. */
export const corrections: Experiment = async () => {
  const sizesWith = (b2: number) =>
    algorithm1LabelBound({ ...GOAL, rows: PAPER_ROWS, constants: { ...CONSTANTS_3, b2 } });
  const { round, final } = sizesWith(3);
  const roundDelta = GOAL.delta / (2 * Math.log2(2 * PAPER_ROWS));
  const lowerBound = (width: number, features: number, depth: number): number =>
    gridThetaBounds({ width, features, depth }).publishedLower ?? Number.NaN;
  const distinct = { depth: 2, distinctFeatures: true };
  const vc = treeVcBound({ depth: 2, features: 2 });
  const rows: Cell[][] = [
    ['Labels in a round with constants 3, at n = 10⁷', round],
    [
      'Labels that Theorem A.1 needs for a half-width of 1',
      vcSampleSize({ vcDimension: 1, accuracy: 1, delta: roundDelta }),
    ],
    [
      "Hoeffding's half-width for one rule, from that round's labels",
      Math.sqrt(Math.log(2 / roundDelta) / (2 * round)),
    ],
    ['Last sample with b2 inside the product', final],
    ['Last sample with b2 outside it', sizesWith(GOAL.epsilon ** 2).final],
    ["Theorem 1.1's lower bound on 32² at depth 2", lowerBound(32, 2, 2)],
    ['θ of the all-zero rule there', await thetaZero(grid(32, 2), distinct)],
    ['θ of the all-zero rule on a line of 100 at depth 2', await thetaZero(grid(100, 1), distinct)],
    ['The same on a line of 1,000', await thetaZero(grid(1000, 1), distinct)],
    ["Lemma A.3's bound at depth 2 with 2 features", vc.published],
    ['Its first inequality, solved', vc.solved],
    ["Lemma D.12's bound for pairs up to 10 with a product up to 10", (10 * Math.log(10) + 1).toFixed(2)],
    ['Such pairs, counted', grid(10, 2).filter(([a, b]) => a * b <= 10).length],
  ];
  return { markdown: '', data: [['Quantity', 'Value'], ...rows] };
};
