import { count } from '../../base/text.js';
import type { Progress } from '../../server/protocol.js';
import { whole } from '../words.js';

export function Team({ progress: { labellers, agreement } }: { progress: Progress }) {
  if (labellers.length < 2 && !agreement) return null;
  return (
    <section class="card team" aria-labelledby="team">
      <h2 id="team">Labellers</h2>
      <ul>
        {labellers.map(({ name, answers, isActive }) => (
          <li key={name} class={isActive ? 'active' : ''}>
            <bdi>{name}</bdi> <b>{whole(answers)}</b>
            <span class="unseen">{isActive ? ' answers, here now' : ' answers'}</span>
          </li>
        ))}
      </ul>
      {agreement && agreement.pairs > 0 && (
        <p>
          The answers agree on <b>{whole(agreement.agreed)}</b> of <b>{count(agreement.pairs, 'row')}</b> asked twice
          {agreement.kappa !== null && <span class="hint"> (κ = {agreement.kappa.toFixed(2)})</span>}.
        </p>
      )}
    </section>
  );
}
