import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import { amount } from '../base/figures.js';
import { FAILED } from '../base/label.js';
import { parseOptions, wholeNumber } from '../base/options.js';
import { asciiJson, count, printable } from '../base/text.js';
import { describe, describeModel, goalOf } from '../goals/index.js';
import { agreementOf, tallyOf } from '../project/agreement.js';
import { answersCsv } from '../project/answers-csv.js';
import { CASCADE_LOG, cascadeFolderIn } from '../project/cascade-log.js';
import type { ProjectEvent } from '../project/events.js';
import { EventLog } from '../project/log.js';
import { LEARN_LOG } from '../project/migration.js';
import { aboutProject } from '../project/provenance.js';
import { catchUp } from '../project/replay.js';
import { Replayer } from '../project/replayer.js';
import { loadSnapshot, type Summary } from '../project/snapshot.js';
import { type LoggedResult, loadResult, standingIn } from '../project/standing-log.js';
import { budgetOf, isSealed, ProjectState, ruleNamesOf, type StoredRun } from '../project/state.js';
import type { Setback } from '../project/turn.js';
import { describeSealed, describeSetback, describeUnused } from '../project/unused.js';
import type { LearnerOptions } from '../run/options.js';
import { shipped } from '../run/shipped-model.js';
import { BYTE_ORDER_MARK } from '../table/spreadsheet.js';
import { describeAgreement } from '../words/agreement.js';
import { adviceLines, proofLines, ruleLines, verdictLines } from './describe-run.js';
import { addExampleFlags, numberFlag } from './flags.js';
import { checkWritable, note, saveModel, say, writeOutput } from './output.js';
import { addCsvFlags } from './predicted-csv.js';
import { presentKept, type ResultFlags } from './present.js';
import { withKeptProject } from './project-flags.js';

interface StatusFlags extends ResultFlags {
  project?: string;
  run?: number;
  answers?: string;
  replies?: boolean;
}

export function define(command: Command): void {
  command
    .argument('[project]', 'the same as --project')
    .option('--project <folder>', "the project's folder")
    .addOption(numberFlag('--run <n>', 'show or save an earlier run (default: the current one)'))
    .option('--answers <file>', 'write every answer as CSV; - prints them')
    .option('--replies', "print a language model's replies as JSON Lines, and nothing else")
    .option('--out <file>', 'save the model of the last standing, or the labels of a fill')
    .option('--json', 'print the result as one JSON object');
  addCsvFlags(addExampleFlags(command, 'the model')).action(runStatus);
}

async function runStatus(given: string | undefined, flags: StatusFlags): Promise<void> {
  const folder = flags.project ?? given;
  if (folder === undefined) throw new InputError('Name the project: asktree status FOLDER');
  if (flags.replies) return printReplies(folder);
  const log = await EventLog.read(folder, LEARN_LOG);
  let view: View;
  try {
    view = viewOf(log, flags.run);
  } finally {
    log.close();
  }
  const { state, run } = view;
  if (flags.answers === '-') return writeOutput(undefined, answersCsv(state));
  for (const path of [flags.answers, flags.out]) checkWritable(path, [state.place?.location]);
  if (flags.answers !== undefined) writeOutput(flags.answers, BYTE_ORDER_MARK + answersCsv(state));
  if (flags.out !== undefined && run.settings.estimateShares)
    throw new InputError('An estimate has no model to save. Use --json.');
  if (flags.out !== undefined && run.settings.fill) return saveLabels(folder, view, flags);
  if (flags.out !== undefined && !view.logged && run === state.run && !isSealed(run))
    view = await withKeptProject(undefined, { project: folder }, async (project) => {
      await catchUp(project);
      return viewOf(project.log);
    });
  say(flags.json ? asciiJson(fieldsOf(view)) : describeProject(view));
  if (flags.out === undefined) return;
  const model = view.logged?.result.model;
  if (!model)
    throw new InputError(
      `Run ${run.number} has no standing, so there is no model to save. Go on with the project first.`,
    );
  saveModel(flags.out, shipped(model, flags.examples));
}

/** Guesses are not stored, so this replays the run, and presents it as `fill` does. */
function saveLabels(folder: string, { state, run }: View, flags: StatusFlags): Promise<void> {
  if (run !== state.run || isSealed(run))
    throw new InputError(`Run ${run.number} cannot give its labels from here. Go on with asktree fill.`);
  return withKeptProject(undefined, { project: folder }, async (project) => {
    const replayer = new Replayer(project, { onNote: note });
    try {
      await presentKept(project, await replayer.finish(), replayer.columns ?? [], flags);
    } finally {
      await replayer.close();
    }
  });
}

/** A run as the log has it. */
interface View {
  state: ProjectState;
  run: StoredRun;
  logged?: LoggedResult;
  standing?: Summary;
  setback?: Setback;
}

function viewOf(log: EventLog<ProjectEvent>, number?: number): View {
  const state = new ProjectState(log.events);
  if (!state.run) throw new InputError(`The project ${JSON.stringify(log.folder)} is empty.`);
  parseOptions({ run: wholeNumber(1, state.runs.length).optional() }, { run: number });
  const run = number === undefined ? state.run : state.runs[number - 1];
  const logged = loadResult(log, state, run);
  const standing = logged && standingIn(log, state, run, logged);
  return { state, run, logged, standing, setback: run === state.run ? loadSnapshot(log, state)?.setback : undefined };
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

function fieldsOf({ state, run, standing }: View) {
  const entries = [...state.entries.values()];
  const { tree, certificate = null, estimate, baseline, asOf, forecast, audit }: Partial<Summary> = standing ?? {};
  const {
    unseenClasses,
    promise,
    deferredRows,
    rowsToAsk,
    classes,
    shares,
    groups,
    settled = false,
  }: Partial<Summary> = standing ?? {};
  return {
    table: state.place?.location ?? null,
    rows: state.table?.rows ?? 0,
    answers: entries.length,
    skips: entries.filter(({ final }) => final.label === null).length,
    failed: entries.filter(({ final }) => final.label === FAILED).length,
    corrections: state.corrections,
    labellers: Object.fromEntries(tallyOf(entries)),
    agreement: agreementOf(entries),
    run: run.number,
    runs: state.runs.length,
    labels: standing?.labels ?? run.answers - run.undone,
    seed: run.seed,
    budget: budgetOf(run),
    engine: run.engine,
    sealed: isSealed(run),
    settings: run.settings as LearnerOptions,
    done: settled,
    certified: goalOf(run.settings).isMet({ certificate, shares, groups }, run.settings),
    ...{ tree: tree ?? null, certificate, estimate, baseline, asOf, forecast, audit },
    ...{ unseenClasses, promise, deferredRows, rowsToAsk, classes, shares, groups },
  };
}

function describeProject(view: View): string {
  const { state, run, logged, standing, setback } = view;
  const { table, rows, answers, skips, failed, corrections, labellers, agreement, labels, budget, settings } =
    fieldsOf(view);
  const people = Object.entries(labellers).map(([name, given]) => `${printable(name)} ${amount(given)}`);
  const spent = run.spent ? `, of which ${amount(run.spent)} went to earlier runs` : '';
  const head = [
    `Table: ${printable(table ?? 'not a file')}, ${count(rows, 'row')}.`,
    `${count(answers, 'answer')}, with ${count(skips, 'skip')}${failed > 0 ? `, ${count(failed, 'failed row')}` : ''} and ${count(corrections, 'correction')}${answers > 0 ? `: ${people.join(', ')}` : ''}.`,
    ...(agreement ? [describeAgreement(agreement)] : []),
    `Run ${run.number}, seed ${run.seed}: ${count(labels, 'answer')} in use${budget === null ? '' : `, of a budget of ${amount(budget)}${spent}`}.`,
  ];
  const isCurrent = run === state.run;
  if (!standing || !logged) {
    const lack =
      isCurrent && !isSealed(run)
        ? `What is proven is not worked out yet. Resume the run, or add --out ${run.settings.fill ? 'FILE' : 'MODEL'}.`
        : 'No standing of this run was kept, or a change has withdrawn it. Every answer still counts when the project goes on.';
    return [...head, '', ...(isSealed(run) ? [describeSealed(run)] : []), lack].join('\n');
  }
  const { settled } = standing;
  const { model } = logged.result;
  const about = {
    ...settings,
    budget: (model ? model.origin.budget : (budget ?? undefined)) as number | undefined,
    columns: logged.columns,
    spent: run.spent,
  };
  // Answers past a sealed run's last standing never count in it.
  const described = { ...standing, skips, failed, ...(isSealed(run) && { asOf: undefined }) };
  const description = model
    ? describeModel(model, described, about)
    : describe(described, {
        ...about,
        ...aboutProject(state, run),
        known: state.settingsOf(run).known,
        labelNames: ruleNamesOf(state.wording.labelNames, run),
      });
  const isSetBack = setback && !settled && labels < setback.labels;
  const notices = isSetBack ? [printable(describeSetback(state, labels, setback))] : describeUnused(state, labels);
  return [
    ...verdictLines(description),
    '',
    ...head,
    ...(isCurrent ? notices : []),
    '',
    ...(model ? [...ruleLines(model, standing), ''] : []),
    ...proofLines(description),
    ...adviceLines(description),
    ...(isSealed(run) && isCurrent && !settled ? ['Going on starts a new run from all of its answers.'] : []),
    ...(settled && !standing.comparison && !run.settings.estimateShares
      ? [`The run has ended. ${model ? 'Save its model with --out MODEL' : 'Write its labels with --out FILE'}.`]
      : []),
  ].join('\n');
}
