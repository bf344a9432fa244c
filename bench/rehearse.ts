import { createLearner, type LearnerOptions, type LearnResult, type Status, type Table } from 'asktree';

/** Runs the learner in this process on a table whose `label` column is hidden from it. */
export async function rehearse(
  table: Table,
  options: LearnerOptions,
  onStatus?: (status: Status) => void,
  stopAt = Infinity,
): Promise<LearnResult> {
  const learner = await createLearner(table, { ignore: ['label'], ...options });
  while (!learner.status().done && learner.status().labels < stopAt) {
    const questions = await learner.ask(Math.min(1000, stopAt - learner.status().labels));
    await learner.tell(questions.map(({ id }) => ({ id, label: table.text(id as number, 'label') === '1' })));
    onStatus?.(learner.status());
  }
  return learner.finish();
}
