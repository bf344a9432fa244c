import { useRef, useState } from 'preact/hooks';
import { count } from '../../base/text.js';
import type { Progress, Task } from '../../server/protocol.js';
import { whole } from '../words.js';
import { ClassTables, Ladder } from './class-tables.js';
import { Course, ErrorCourse, isNearnessTelling } from './course.js';
import { OpenRows } from './open-rows.js';
import { Shares } from './shares.js';
import { TreeView } from './tree.js';
import { Verdict } from './verdict.js';

interface Props {
  task: Task;
  progress: Progress;
  secondsPerRow: number | undefined;
  isAnswering: boolean;
  onDisputes(): void;
}

/** Nothing here is given the row in question, so nothing can hint at the tree's guess for it. */
export function Panel({ task, progress, secondsPerRow, isAnswering, onDisputes }: Props) {
  // Beside a row, the rule could sway the answer.
  const [wantsRule, setWantsRule] = useState(false);
  const showsRule = wantsRule || !isAnswering;
  // The pictures stay during a replay, so that the page does not jump. The claims do not, as they may no longer hold.
  const pictured = useRef(progress);
  if (progress.standing) pictured.current = progress;
  const { standing, course } = pictured.current;
  return (
    <aside aria-label="Progress" class={progress.standing ? '' : 'stale'}>
      <Verdict task={task} progress={progress} secondsPerRow={secondsPerRow} />
      {standing && (
        <>
          {standing.tree && (
            <TreeView
              task={task}
              standing={standing}
              tree={standing.tree}
              isOpen={showsRule}
              onToggle={isAnswering ? () => setWantsRule(!wantsRule) : undefined}
            />
          )}
          {standing.ranges && <Shares lists={standing.ranges} />}
          <ClassTables task={task} tables={standing.classTables} />
          {standing.ladder ? (
            <Ladder table={standing.ladder} />
          ) : isNearnessTelling(task, standing) ? (
            <Course task={task} standing={standing} course={course} />
          ) : (
            (task.makes === 'rule' || Number(standing.certificate?.errorRate[1]) < 1) && (
              <ErrorCourse task={task} standing={standing} course={course} />
            )
          )}
          {standing.tree && standing.certificate?.excessRate !== null && (
            <OpenRows task={task} standing={standing} showsCuts={showsRule} />
          )}
        </>
      )}
      <Team progress={progress} onDisputes={onDisputes} />
    </aside>
  );
}

function Team({ progress, onDisputes }: Pick<Props, 'progress' | 'onDisputes'>) {
  const { labellers, agreement, answers, disputed } = progress;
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
      {disputed > 0 && (
        <button type="button" class="link" onClick={onDisputes}>
          Settle the {count(disputed, 'row')} on which people differ
        </button>
      )}
    </section>
  );
}
