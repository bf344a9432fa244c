import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import { amount } from '../base/figures.js';
import { count, printable } from '../base/text.js';
import { goalOf } from '../contract/goal.js';
import type { LearnerOptions } from '../contract/options.js';
import { withoutExamples } from '../contract/origin.js';
import { agreementOf, tallyOf } from '../project/agreement.js';
import { answersCsv } from '../project/answers-csv.js';
import { CASCADE_LOG, cascadeFolderIn } from '../project/cascade-log.js';
import { LEARN_LOG } from '../project/events.js';
import { EventLog } from '../project/log.js';
import { resultSoFar } from '../project/replay.js';
import { labelsInUse, loadSnapshot, type Snapshot } from '../project/snapshot.js';
import { budgetOf, ProjectState, ruleNamesOf, type StoredRun } from '../project/state.js';
import { describeSetback, describeUnused } from '../project/unused.js';
import { BYTE_ORDER_MARK } from '../table/spreadsheet.js';
import { describeAgreement } from '../words/agreement.js';
import { nextStepsOf } from '../words/next-steps.js';
import { describeProof, describeRule } from './describe-run.js';
import { checkWritable, saveModel, say, writeOutput } from './output.js';
import { withKeptProject } from './project-flags.js';

interface StatusFlags {
  project?: string;
  answers?: string;
  replies?: boolean;
  out?: string;
  examples: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[project]', 'the same as --project')
    .option('--project <folder>', "the project's folder")
    .option('--answers <file>', 'write every answer as CSV; - prints them')
    .option('--replies', "print a language model's replies as JSON Lines, and nothing else")
    .option('--out <model>', 'save the model as it is now; this reads the table')
    .option('--no-examples', 'keep example rows out of the model')
    .option('--json', 'print the result as one JSON object')
    .action(runStatus);
}

async function runStatus(given: string | undefined, flags: StatusFlags): Promise<void> {
  const folder = flags.project ?? given;
  if (folder === undefined) throw new InputError('Name the project: asktree status FOLDER');
  if (flags.replies) return printReplies(folder);
  const log = await EventLog.read(folder, LEARN_LOG);
  const state = new ProjectState(log.events);
  const snapshot = state.run && loadSnapshot(log, state);
  log.close();
  if (!state.run) throw new InputError(`The project ${JSON.stringify(folder)} is empty.`);
  if (flags.answers === '-') return writeOutput(undefined, answersCsv(state));
  for (const path of [flags.answers, flags.out]) checkWritable(path, [state.place?.location]);
  if (flags.answers !== undefined) writeOutput(flags.answers, BYTE_ORDER_MARK + answersCsv(state));
  if (flags.out === undefined) return show(state, snapshot, flags);
  // A replay may work out a standing that was not stored, and what is printed must be what is saved.
  await withKeptProject(undefined, { project: folder }, async (project) => {
    const { model } = await resultSoFar(project);
    show(project.state, loadSnapshot(project.log, project.state), flags);
    saveModel(flags.out, flags.examples ? model : withoutExamples(model));
  });
}

/** Those to a run's questions, and then those about deferred rows. */
async function printReplies(folder: string): Promise<void> {
  const deferred = cascadeFolderIn(folder);
  const hasDeferred = EventLog.exists(deferred);
  const logs = [
    ...(EventLog.exists(folder) || !hasDeferred ? [await EventLog.read(folder, LEARN_LOG)] : []),
    ...(hasDeferred ? [await EventLog.read(deferred, CASCADE_LOG)] : []),
  ];
  const replies = logs.flatMap((log) => log.replies());
  for (const log of logs) log.close();
  writeOutput(undefined, replies.map((reply) => `${reply}\n`).join(''));
}

function show(state: ProjectState, snapshot: Snapshot | undefined, { json }: StatusFlags): void {
  const summary = summaryOf(state, snapshot);
  say(json ? JSON.stringify(summary) : describeStatus(summary, state, snapshot));
}

function summaryOf(state: ProjectState, snapshot: Snapshot | undefined) {
  const run = state.run as StoredRun;
  const entries = [...state.entries.values()];
  const {
    tree = null,
    certificate = null,
    estimate,
    baseline,
    asOf,
    forecast,
    audit,
    unseenClasses,
    promise,
    deferredRows,
    rowsToAsk,
    settled = false,
  } = snapshot?.status ?? {};
  return {
    table: state.place?.location ?? null,
    rows: state.table?.rows ?? 0,
    answers: entries.length,
    skips: entries.filter(({ final }) => final.label === null).length,
    corrections: state.corrections,
    labellers: Object.fromEntries(tallyOf(entries)),
    agreement: agreementOf(entries),
    run: run.number,
    runs: state.runs.length,
    // The first release also counted the answers that a correction has left unused.
    labels: snapshot && run.engine > 1 ? labelsInUse(snapshot, state) : run.answers - run.undone,
    seed: run.seed,
    budget: budgetOf(run),
    engine: run.engine,
    settings: run.settings as LearnerOptions,
    done: settled,
    certified: goalOf(run.settings).isProvenBy(certificate),
    ...{
      tree,
      certificate,
      estimate,
      baseline,
      asOf,
      forecast,
      audit,
      unseenClasses,
      promise,
      deferredRows,
      rowsToAsk,
    },
  };
}

function describeStatus(
  summary: ReturnType<typeof summaryOf>,
  state: ProjectState,
  snapshot: Snapshot | undefined,
): string {
  const { table, rows, answers, skips, corrections, labellers, agreement, seed, budget, settings, run, runs } = summary;
  const labels = snapshot ? labelsInUse(snapshot, state) : summary.labels;
  const people = Object.entries(labellers).map(([name, given]) => `${printable(name)} ${amount(given)}`);
  const head = [
    `Table: ${printable(table ?? 'not a file')}, ${count(rows, 'row')}.`,
    `${count(answers, 'answer')}, with ${count(skips, 'skip')} and ${count(corrections, 'correction')}${answers > 0 ? `: ${people.join(', ')}` : ''}.`,
    ...(agreement ? [describeAgreement(agreement)] : []),
    `Run ${run}, seed ${seed}: ${count(labels, 'answer')} in use${budget === null ? '' : `, of a budget of ${amount(budget)}`}.`,
  ];
  if (!snapshot)
    return [...head, '', 'What is proven is not worked out yet. Resume the run, or add --out MODEL.'].join('\n');
  const { status, setback, columns } = snapshot;
  const { tree, certificate, settled, stopped = 'interrupted' } = status;
  const labelNames = ruleNamesOf(state.wording.labelNames, state.run as StoredRun);
  const options = { ...settings, budget: budget ?? undefined, labelNames };
  const model = { tree, labelNames, origin: { project: { run, runs } } };
  const result = { ...status, stopped, labels, skips, seed, model };
  const isSetBack = setback && !settled && labels < setback.labels;
  return [
    ...head,
    ...(isSetBack ? [printable(describeSetback(state, labels, setback))] : describeUnused(state, labels)),
    '',
    ...describeRule(result),
    '',
    ...(certificate ? describeProof(result, certificate, options, columns) : ['No certificate.']),
    ...nextStepsOf(result, options),
    ...(settled && !status.comparison ? ['The run has ended. Save its model with --out MODEL.'] : []),
  ].join('\n');
}
