import { useEffect, useState } from 'preact/hooks';
import type { Progress, Task } from '../server/protocol.js';
import { areTyped } from '../words/choices.js';
import { get } from './api.js';
import { Downloads } from './downloads.js';
import { Finish } from './finish.js';
import { Header, type Sheet } from './header.js';
import { Help } from './help.js';
import { CONTROL_Z, useFetched, useKeys, useStored } from './hooks.js';
import { Alerts } from './labelling/alerts.js';
import { HistoryList, Recent } from './labelling/history.js';
import { useLabeller } from './labelling/labeller.js';
import { Question } from './labelling/question.js';
import { NameForm } from './name-form.js';
import { Dialog } from './parts/dialog.js';
import { Problem } from './parts/messages.js';
import { Panel } from './progress/panel.js';

const STATUS_PACE = { rest: 250, poll: 1000 };

interface Props {
  task: Task;
  name: string;
  onRename(name: string): void;
  onServerStart(at: string | undefined): void;
}

export function Workspace({ task, name, onRename, onServerStart }: Props) {
  const labeller = useLabeller(name);
  const [sheet, setSheet] = useState<Sheet>();
  // To wait is to tell the learner the newest answer, which makes undoing it slow.
  const { value: progress, problem } = useFetched(
    () => get<Progress>('status', { wait: String(sheet === 'Downloads') }),
    [labeller.steps, sheet],
    STATUS_PACE,
  );
  const [showsPanel, setShowsPanel] = useStored('panel', true);
  const [hasKeys, setHasKeys] = useStored('keys', true);
  const final = progress?.standing?.stopped ? progress.standing : undefined;
  const isFinished = final !== undefined && labeller.turn.done;
  const [isForDisputes, setIsForDisputes] = useState(false);
  const showDisputes = (): void => {
    setIsForDisputes(true);
    setSheet('History');
  };
  const closeSheet = (): void => {
    setIsForDisputes(false);
    setSheet(undefined);
  };
  const togglePanel = (): void => setShowsPanel(!showsPanel);

  useEffect(() => onServerStart(progress?.startedAt), [progress?.startedAt]);
  useEffect(() => labeller.setFinished(final !== undefined, Boolean(progress?.secondsDue)), [progress]);
  const letters = {
    u: () => labeller.undo(),
    h: () => setSheet('History'),
    d: () => setSheet('Downloads'),
    p: togglePanel,
  };
  const isTyping = areTyped(task.labelNames) && !isFinished;
  useKeys({ [CONTROL_Z]: letters.u, '?': () => setSheet('Help'), ...(!isTyping && letters) }, hasKeys);

  const sheets = {
    History: <HistoryList task={task} name={name} labeller={labeller} first={isForDisputes ? 'Disputed' : 'Mine'} />,
    Downloads: <Downloads task={task} isFinal={final !== undefined} />,
    Help: <Help task={task} hasKeys={hasKeys} onKeys={setHasKeys} />,
    'Label as': (
      <NameForm name={name} action="Save" onName={(next) => (next === name ? setSheet(undefined) : onRename(next))} />
    ),
  };
  return (
    <>
      <Header task={task} name={name} showsPanel={showsPanel} onPanel={togglePanel} onSheet={setSheet} />
      <div class={showsPanel ? 'workspace with-panel' : 'workspace'}>
        <main>
          {sheet !== 'History' && <Alerts task={task} labeller={labeller} problem={problem} />}
          {isFinished ? (
            <Finish task={task} standing={final} secondsDue={progress?.secondsDue ?? 0} />
          ) : (
            <Question task={task} labeller={labeller} hasKeys={hasKeys} hasFailed={Boolean(progress?.failure)} />
          )}
          <Problem text={progress?.failure} />
          {progress?.setback && (
            <p class="notice setback" role="status">
              {progress.setback}
            </p>
          )}
          <Recent task={task} name={name} steps={labeller.steps} onHistory={() => setSheet('History')} />
        </main>
        {showsPanel && progress && (
          <Panel
            task={task}
            progress={progress}
            secondsPerRow={labeller.secondsPerRow}
            isAnswering={!isFinished && !labeller.isPlaying}
            onDisputes={showDisputes}
          />
        )}
      </div>
      {sheet && (
        <Dialog title={sheet} isWide={sheet === 'History'} onClose={closeSheet}>
          {sheets[sheet]}
        </Dialog>
      )}
    </>
  );
}
