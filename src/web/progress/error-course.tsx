import { scaleLinear } from 'd3-scale';
import { count } from '../../base/text.js';
import type { Progress, Standing } from '../../server/protocol.js';
import { compact } from '../words.js';
import { answersScale, Chart, PLOT } from './chart.js';

/** The range of the error rate against the answers. */
export function ErrorCourse({ standing, course }: { standing: Standing; course: Progress['course'] }) {
  const { labels, certificate } = standing;
  const points = certificate ? [...course.filter((point) => point.labels < labels), { labels, ...certificate }] : [];
  const x = answersScale(labels);
  const y = scaleLinear([0, 1], [PLOT.bottom, PLOT.top]);
  const [low, high] = [0, 1].map((end) =>
    points.flatMap(({ labels: from, errorRate }, i) =>
      [from, points[i + 1]?.labels ?? from].map((at) => `${x(at)} ${y(errorRate[end])}`),
    ),
  );
  return (
    <section class="card half" aria-labelledby="course">
      <h2 id="course">The range so far</h2>
      <p class="hint">Where the rule’s error rate lies</p>
      <Chart
        description={`A plot of the range over ${count(labels, 'answer')}. Its latest value is under “How sure is that?”.`}
        xTicks={x.ticks(4).map((tick) => ({ at: x(tick), text: compact(tick) }))}
        yTicks={y.ticks(4).map((tick) => ({ at: y(tick), text: `${compact(100 * tick)}%` }))}
      >
        {points.length > 0 && (
          <>
            <path class="area" d={`M${[...high, ...low.toReversed()].join('L')}Z`} />
            <path class="line" d={`M${high.join('L')}M${low.join('L')}`} />
          </>
        )}
      </Chart>
      <p class="hint axis-name">answers</p>
    </section>
  );
}
