import { count } from '../../base/text.js';
import type { Progress } from '../../server/protocol.js';
import { whole } from '../words.js';

export function Team({ progress: { labellers, agreement, answers } }: { progress: Progress }) {
  const seconds = labellers.reduce((total, person) => total + person.answers, 0) - answers;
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
      {seconds > 0 && <p class="hint">These include {count(seconds, 'second opinion')}.</p>}
      {agreement && <p>{agreement.words}</p>}
    </section>
  );
}
