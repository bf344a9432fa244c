import { useRef } from 'preact/hooks';
import type { Progress, Task } from '../../server/protocol.js';
import { ClassTables } from './class-tables.js';
import { Course, isNearnessTelling } from './course.js';
import { ErrorCourse } from './error-course.js';
import { Ladder } from './ladder.js';
import { OpenRows } from './open-rows.js';
import { Team } from './team.js';
import { TreeView } from './tree.js';
import { Verdict } from './verdict.js';

interface Props {
  task: Task;
  progress: Progress;
  secondsPerRow: number | undefined;
}

/** Nothing here is given the row in question, so nothing can hint at the tree's guess for it. */
export function Panel({ task, progress, secondsPerRow }: Props) {
  // The pictures stay during a replay, so that the page does not jump. The claims do not, as they may no longer hold.
  const pictured = useRef(progress);
  if (progress.standing) pictured.current = progress;
  const { standing, course } = pictured.current;
  return (
    <aside aria-label="Progress" class={progress.standing ? '' : 'stale'}>
      <Verdict task={task} progress={progress} secondsPerRow={secondsPerRow} />
      {standing && (
        <>
          <TreeView task={task} standing={standing} />
          <ClassTables tables={standing.classTables} />
          {standing.ladder ? (
            <Ladder table={standing.ladder} />
          ) : isNearnessTelling(task, standing) ? (
            <Course task={task} standing={standing} course={course} />
          ) : (
            <ErrorCourse standing={standing} course={course} />
          )}
          {standing.certificate?.excessRate !== null && <OpenRows task={task} standing={standing} />}
        </>
      )}
      <Team progress={progress} />
    </aside>
  );
}
