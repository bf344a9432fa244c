// A run's result, for a person, as JSON or for a calling program, and the file that it leaves.

import { asCheck } from '../api/check.js';
import { asEstimate } from '../api/estimate.js';
import { type CsvLayout, filledCsv } from '../api/filled-csv.js';
import { ClassTally, type FilledBatch } from '../api/filled-rows.js';
import type { AnyResult, Filled, LearnResult } from '../api/learner.js';
import { percent } from '../base/figures.js';
import { shellWord } from '../base/flags.js';
import { defaultOf } from '../base/options.js';
import { asciiJson } from '../base/text.js';
import { describe } from '../goals/index.js';
import type { Project } from '../project/project.js';
import { aboutProject, answersIn } from '../project/provenance.js';
import type { Answer } from '../run/answer.js';
import { LEARNER_OPTIONS } from '../run/options.js';
import { shipped } from '../run/shipped-model.js';
import type { ColumnReport } from '../table/features.js';
import type { About } from '../words/description.js';
import { caller } from './caller.js';
import { describeRun } from './describe-run.js';
import type { OutputFlags } from './flags.js';
import { EXIT, note, saveModel, say, streamOutput } from './output.js';
import { Progress } from './progress.js';

export type ResultFlags = OutputFlags & CsvLayout & { printsTable?: boolean };

/** With all that the project knows of the run, and every answer that it has. */
export function presentKept(
  project: Project,
  result: AnyResult,
  columns: readonly ColumnReport[],
  flags: ResultFlags,
): Promise<void> {
  const { settings, state } = project;
  return presentResult(
    result,
    { ...aboutProject(state, project.run), ...settings, columns, spent: project.run.spent },
    flags,
    answersIn(state),
  );
}

export async function presentResult(
  given: AnyResult,
  about: About,
  flags: ResultFlags,
  answers: readonly Answer[] = [],
): Promise<void> {
  const { failure, stopped } = given;
  try {
    const result = given.filled ? await writeLabels(given as AnyResult & Filled, answers, flags) : given;
    const { model } = result;
    const { run = 1, runs = 1 } = about.project ?? {};
    const json = { ...fieldsOf(result, about), ...(runs > 1 && { run, runs }) };
    const whole = { ...about, labelNames: (model ?? result).labelNames };
    if (caller) {
      const { toSvg } = await import('../export/svg.js');
      const { rangesSvg } = await import('../export/ranges-svg.js');
      const ranges = result.shares && describe(result, whole).ranges;
      const picture = model ? toSvg(model, result) : ranges && rangesSvg(ranges);
      caller.send({ result: json, text: describeRun(result, whole), picture });
    } else if (flags.json) say(asciiJson(json));
    else (flags.printsTable ? note : say)(describeRun(result, whole, usualStepFor(result, about, flags)));
  } finally {
    if (failure) note(`asktree: ${failure}`);
    if (stopped === 'failed') process.exitCode ??= EXIT.failure;
  }
  if (given.model) saveModel(flags.out, shipped(given.model, flags.examples));
  else if (flags.out !== undefined && given.filled) note(`The labels are in ${flags.out}.`);
}

function usualStepFor(
  { model, stopped, certificate, promise, audit }: AnyResult,
  { check }: About,
  { out }: ResultFlags,
): string | undefined {
  if (
    !model ||
    check ||
    !certificate ||
    promise?.met === false ||
    audit?.verdict === 'certified' ||
    stopped === 'failed'
  )
    return undefined;
  return out === undefined
    ? 'To keep the rule for asktree predict or asktree export, add --out rule.json.'
    : `Apply the rule with asktree predict ${shellWord(out)} TABLE, or write it as SQL or code with asktree export.`;
}

function fieldsOf(result: AnyResult, { check, estimateShares, delta }: About): object {
  if (estimateShares) return asEstimate(result, delta ?? (defaultOf(LEARNER_OPTIONS.delta) as number));
  const { model, filled, ...own } = result;
  // In an audit it is the user's rule that was to be measured.
  const audited = result.audit && { estimate: result.audit.estimate, treeEstimate: result.estimate };
  return check ? asCheck(result as LearnResult) : { ...own, ...audited };
}

/** Gives the result again, with the counts of what was written. */
export async function writeLabels(
  result: AnyResult & Filled,
  answers: readonly Answer[],
  flags: ResultFlags,
): Promise<AnyResult> {
  if (flags.out === undefined && !flags.printsTable && !caller) return result;
  const [tally, progress] = [new ClassTally(), new Progress()];
  const batches = async function* (): AsyncIterable<FilledBatch> {
    let rows = 0;
    for await (const batch of result.filled(answers)) {
      tally.add(batch);
      yield batch;
      rows += batch.ids.length;
      if (rows < result.rows && !(flags.printsTable && process.stdout.isTTY))
        progress.update(() => `Writing the labels: ${percent(rows, result.rows)}`);
    }
  };
  if (!caller) await streamOutput(flags.out, filledCsv(batches(), result.labelNames, flags));
  else
    for await (const { ids, predictions, predictionBy } of batches()) caller.send({ ids, predictions, predictionBy });
  progress.clear();
  return tally.into(result);
}
