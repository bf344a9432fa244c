import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import { count } from '../base/text.js';
import { readText } from '../node/files.js';
import { LEARN_LOG } from '../project/events.js';
import { EventLog } from '../project/log.js';
import { tableOptionsOf } from '../project/project.js';
import { ProjectState } from '../project/state.js';
import { Mismatch, verify } from '../project/verify.js';
import { parseModel } from '../tree/model.js';
import { describeStanding } from './describe-run.js';
import { EXIT } from './exit.js';
import { note, say } from './output.js';
import { addSourceFlags, SOURCE_ARGUMENT, type SourceFlags, withSource } from './source.js';

export function define(command: Command): void {
  command
    .argument('<model>', 'a model saved with --out')
    .argument('[table]', `${SOURCE_ARGUMENT} (default: the project's)`)
    .requiredOption('--project <folder>', 'the project that the model came from');
  addSourceFlags(command).action(runVerify);
}

async function runVerify(
  path: string,
  given: string | undefined,
  flags: SourceFlags & { project: string },
): Promise<void> {
  const model = parseModel(await readText(path));
  const events = await EventLog.eventsIn(flags.project, LEARN_LOG);
  const { place, runs } = new ProjectState(events);
  const location = given ?? place?.location;
  if (location === undefined)
    throw new InputError('The project does not know where its table is. Name it after the model.');
  // Cells are read as the model's run read them, whatever later runs did.
  const run = runs[Number((model.origin.project as { run?: unknown } | undefined)?.run) - 1];
  const reading: SourceFlags = { ...place?.flags, ...flags, ...(run && tableOptionsOf(run)) };
  try {
    const { certificate, ...result } = await withSource(location, reading, (source) => verify(model, source, events));
    say(`Verified: this table and the project's ${count(result.labels, 'answer')} give exactly this model.`);
    const options = { ...model.origin, labelNames: model.labelNames };
    say(certificate ? describeStanding({ ...result, certificate }, options).join('\n') : 'It has no certificate.');
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    note(`asktree: Not verified. ${error.message}`);
    process.exitCode = EXIT.failure;
  }
}
