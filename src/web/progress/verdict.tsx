import { count } from '../../base/text.js';
import type { Progress, Standing, Task } from '../../server/protocol.js';
import { roughly, whole } from '../words.js';

interface Props {
  task: Task;
  progress: Progress;
  secondsPerRow: number | undefined;
}

export function Verdict({ task, progress: { standing, answers }, secondsPerRow }: Props) {
  const isCertified = standing?.stopped === 'certified';
  const verdict = !standing ? 'Checking' : isCertified ? 'Yes, certified' : standing.stopped ? 'Not proven' : 'Not yet';
  return (
    <section class="card verdict" aria-labelledby="verdict">
      <div class="section-head">
        <h2 id="verdict">Can I stop?</h2>
        <strong class={isCertified ? 'badge certified' : 'badge'}>{verdict}</strong>
      </div>
      {standing ? (
        <>
          <Claims standing={standing} />
          {!isCertified && <Forecast task={task} standing={standing} secondsPerRow={secondsPerRow} />}
        </>
      ) : (
        <p>Going through {count(answers, 'saved answer')}. You can label meanwhile.</p>
      )}
    </section>
  );
}

function Claims({ standing: { proof, stopped } }: { standing: Standing }) {
  const { claims, chance, scope, target } = proof;
  return (
    <>
      {claims.length === 0 ? (
        <p>Nothing is proven so far.</p>
      ) : (
        <>
          <p>
            {stopped ? 'With' : 'If you stop now, then with'} probability at least {chance} the tree
          </p>
          <ul class="claims">
            {claims.map((claim) => (
              <li key={claim}>{claim}</li>
            ))}
          </ul>
        </>
      )}
      <details class="hint">
        <summary>The target is {target}.</summary>
        <p>{scope.join(' ')}</p>
      </details>
    </>
  );
}

function Forecast({ task, standing, secondsPerRow }: Omit<Props, 'progress'> & { standing: Standing }) {
  const { labels, forecast } = standing;
  const { budget } = task.target;
  const [low, high] = forecast ?? [0, 0];
  const width = (amount: number) => ({ width: `${(100 * amount) / (labels + high)}%` });
  return (
    <div class="forecast">
      <div class="meter" aria-hidden="true">
        {forecast && [labels, low, high - low].map((amount, part) => <span key={part} style={width(amount)} />)}
      </div>
      <p>
        <b>
          {count(labels, 'label')}
          {budget !== null && ` of a budget of ${whole(budget)}`}
        </b>
        <span class="hint">
          {forecast ? `A guess: ${roughly(low, high)} more` : 'Too early for a forecast'}
          {forecast && secondsPerRow && `, or ${duration(low * secondsPerRow, high * secondsPerRow)} at your pace`}
        </span>
      </p>
    </div>
  );
}

function duration(low: number, high: number): string {
  const [unit, seconds] = low < 3600 && high < 5 * 3600 ? ['min', 60] : ['h', 3600];
  return `${roughly(low / seconds, high / seconds)} ${unit}`;
}
