import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../base/errors.js';
import { flagsFor } from '../base/flags.js';
import { optionsAmong, parseOptions } from '../base/options.js';
import { asciiJson, count, printable } from '../base/text.js';
import { readText } from '../node/files.js';
import { runOracle } from '../node/run-oracle.js';
import { checkHidden, hiding } from '../oracle/hidden.js';
import { KNOWLEDGE, PROBE_OPTIONS, type ProbeOptions, type ProbeSettings, TUNING } from '../probe/options.js';
import { probe } from '../probe/probe.js';
import type { ProbeResult } from '../probe/result.js';
import { setUp } from '../probe/set-up.js';
import { ProbeProject } from '../project/probe-log.js';
import { checkSameQuestion } from '../project/same-question.js';
import type { Row } from '../table/table.js';
import type { Answerer, OracleFlags } from './answerer.js';
import { describeCause, describeInput, describeProbe } from './describe-probe.js';
import { addFlags, addNames, addOutputFlags, numberFlag, type OutputFlags } from './flags.js';
import { abortOnInterrupt } from './interrupt.js';
import { capOf, hiddenWith, noteKept, stated } from './kept-flags.js';
import { addOracleFlags, programFrom } from './oracle-flags.js';
import { checkWritable, EXIT, isVerbose, note, saveModel, say } from './output.js';
import { parseInputs, parseMentions, type WrittenInputs } from './probe-json.js';
import { Progress } from './progress.js';
import { addResumingFlags, parseLabelNames, stemOf, unusedFolder, whereAnswersAre } from './project-flags.js';
import { addTableFlags, openTable, type TableFlags } from './source.js';

interface ProbeFlags
  extends OracleFlags,
    TableFlags,
    OutputFlags,
    Pick<ProbeOptions, 'epsilon' | 'delta' | 'budget' | 'concurrency' | 'seed' | (typeof TUNING)[number]>,
    Partial<Record<(typeof KNOWLEDGE)[number], string[]>> {
  run?: string;
  jobs?: number;
  onTimeout?: 'fails' | 'skip';
  rows?: string;
  project?: string;
  newRun?: boolean;
  sameQuestion?: boolean;
}

interface Task extends WrittenInputs {
  given: ProbeSettings;
}

/** Lets the command's own timer, which gives a label, come before the one that gives up. */
const TIMEOUT_MARGIN_SECONDS = 10;

export function define(command: Command): void {
  const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];
  command.argument(
    '<inputs>',
    'a JSON file such as {"lto": [0, 1], "opt": ["O0", "O3"], "jobs": {"min": 1, "max": 64}}',
  );
  const run = new Option(
    '--run <command>',
    'a command with the inputs in its environment; it exits as for git bisect run',
  );
  addFlags(addOracleFlags(command, [run]), PROBE_OPTIONS)
    .optionsGroup('Asking:')
    .addOption(
      numberFlag('--jobs <n>', 'the same as --concurrency, which for --run is 1 by default').conflicts('concurrency'),
    )
    .option('--on-timeout <answer>', 'for --run: fails or skip (default: stop)', parseTimeoutAnswer)
    .optionsGroup('For --oracle-llm:')
    .option('--question <text>', 'what the model is asked about each input; yes is "fails"')
    .option('--hide <a,b>', 'inputs that the oracle does not see', addNames)
    .optionsGroup('What you know (JSON, or a file of it; repeatable):')
    .option('--bad <input>', 'an input that fails', collect)
    .option('--good <input>', 'an input that passes', collect)
    .option('--exclude <pattern>', 'combinations that cannot be run', collect)
    .optionsGroup('When to stop:')
    .option('--rows <table>', "measure the error on this table's rows (default: on uniform inputs)");
  addResumingFlags(addOutputFlags(addTableFlags(command)))
    .option('--project <folder>', 'save each answer here, and go on from those that it holds (default: INPUTS.asktree)')
    .option('--label-names <no,yes>', 'what 0 and 1 are called (default: passes,fails)', parseTwoNames)
    .action(runProbe);
}

function parseTimeoutAnswer(text: string): string {
  if (text === 'fails' || text === 'skip') return text;
  throw new InvalidArgumentError('It must be fails or skip.');
}

/** What a project's answers mean, and its settings. What the command line leaves out of them is the project's. */
const MEANING = ['question', 'model', 'labelNames', 'hide', 'onTimeout'] as const;
const SETTINGS = ['epsilon', 'delta', 'budget', 'rows', ...KNOWLEDGE, ...TUNING] as const;

function picked(flags: object, names: readonly string[]): Partial<ProbeFlags> {
  return stated(Object.fromEntries(Object.entries(flags).filter(([name]) => names.includes(name))));
}

function withKept(kept: ProbeFlags, typed: ProbeFlags): ProbeFlags {
  // Commander gives a --no- flag the value true unless it is typed.
  const own = stated({ ...typed, recheck: typed.recheck && undefined });
  const untyped = SETTINGS.filter((name) => !(name in own));
  const settings = typed.newRun ? {} : picked(kept, untyped);
  noteKept(flagsFor(PROBE_OPTIONS, settings));
  const inUse = { ...kept, model: typed.oracleLlm && kept.model, onTimeout: typed.run && kept.onTimeout };
  const flags = { ...picked(inUse, MEANING), ...settings, ...own };
  return { ...flags, budget: capOf(flags.budget), hide: hiddenWith(kept.hide ?? [], typed) };
}

async function runProbe(path: string, typed: ProbeFlags): Promise<void> {
  const kept: ProbeFlags = await ProbeProject.flagsIn(typed.project);
  const flags = withKept(kept, typed);
  checkWritable(flags.out, [path, flags.rows]);
  const task = await taskFrom(path, flags);
  const { inputs, given } = task;
  const { space } = await setUp(inputs, given);
  const plain = space.rowOf(space.plain);
  checkHidden(flags.hide ?? [], Object.keys(plain));
  if (flags.run && flags.hide?.length)
    throw new InputError('--hide is for an oracle. A command of --run gets every input.');
  const { oracle, close, keepIn, usage } = blackBoxFrom(flags, Object.keys(plain), task);
  const folder = flags.project ?? unusedFolder(flags.out?.replace(/\.json$/, '') ?? stemOf({ location: path }, {}));
  const project = await ProbeProject.open(folder);
  keepIn?.(project);
  const progress = new Progress();
  try {
    const asked = { labelNames: ['passes', 'fails'], ...kept };
    if (project.size > 0) checkSameQuestion(asked, flags, `the project ${JSON.stringify(folder)}`, flags.sameQuestion);
    project.keepFlags({ ...picked(kept, MEANING), ...picked(flags, [...MEANING, ...SETTINGS]) });
    const { settings, notes } = await project.resume(inputs, given, flags.seed !== undefined);
    for (const text of [...task.notes, ...notes]) note(text);
    const result = await probe(inputs, hiding(oracle, flags.hide ?? []), {
      ...settings,
      ...reporting(progress, plain),
      timeoutSeconds: settings.timeoutSeconds + (flags.onTimeout ? TIMEOUT_MARGIN_SECONDS : 0),
      onAnswer: (answer) => {
        try {
          project.add(answer);
        } catch (error) {
          note(`Not saved: ${JSON.stringify(answer)}`);
          throw error;
        }
      },
    }).finally(() => progress.clear());
    present(Object.assign(result, usage && { usage }), settings, plain, flags);
  } finally {
    if (project.size > 0) note(whereAnswersAre(folder, project.size));
    if (project.size === 0 && flags.project === undefined) project.log.discard();
    project.log.close();
    await close?.();
  }
}

async function taskFrom(path: string, flags: ProbeFlags): Promise<Task> {
  const text = await readText(path);
  const { concurrency = flags.jobs ?? (flags.run === undefined ? undefined : 1) } = flags;
  const mentions = await Promise.all([flags.good, flags.bad, flags.exclude].map(jsonIn));
  const rows = flags.rows === undefined ? undefined : await openTable(flags.rows, flags);
  const written = parseInputs(text, JSON.stringify(path));
  const [good, bad, exclude] = mentions.map((list) =>
    list.flatMap(([json, where]) => parseMentions(json, where, written.inputs)),
  );
  const options = { ...optionsAmong(PROBE_OPTIONS, flags), concurrency, good, bad, exclude, rows };
  return { ...written, given: parseOptions(PROBE_OPTIONS, options) };
}

/** Each is JSON, or the name of a file of it. */
function jsonIn(texts: readonly string[] = []): Promise<[json: string, where: string][]> {
  const jsonOf = async (text: string): Promise<string> => (/^\s*[{[]/.test(text) ? text : readText(text));
  return Promise.all(texts.map(async (text): Promise<[string, string]> => [await jsonOf(text), printable(text)]));
}

function blackBoxFrom(flags: ProbeFlags, names: string[], { given, spellings }: Task): Omit<Answerer, 'name'> {
  const { run, onTimeout } = flags;
  const label = onTimeout === 'fails' ? (1 as const) : null;
  const timeout = onTimeout && { seconds: given.timeoutSeconds, label };
  if (run) return { oracle: runOracle(run, names, { verbose: isVerbose, spellings, onTimeout: timeout }) };
  if (onTimeout) throw new InputError('--on-timeout is for --run.');
  const program = programFrom(flags);
  if (program) return program;
  throw new InputError('Say how to try an input: --run, --oracle, --oracle-each, --oracle-url or --oracle-llm.');
}

function reporting(progress: Progress, plain: Row): ProbeOptions {
  let runs = 0;
  return {
    signal: abortOnInterrupt(),
    onNote: (text) => progress.interject(text),
    onCause: (cause) => progress.interject(`Found a cause after ${count(runs, 'run')}: ${describeCause(cause, plain)}`),
    onRetry: ({ id, reason, waitSeconds }) =>
      progress.interject(`Run ${id}: ${reason}. Trying again in ${waitSeconds.toFixed(1)} s.`),
    onProgress: ({ runs: now, test }) => {
      runs = now;
      progress.update(() => `${count(runs, 'run')}${test ? ` · testing the rule: ${test.passed} of ${test.of}` : ''}`);
    },
  };
}

function present(result: ProbeResult, settings: ProbeSettings, plain: Row, flags: OutputFlags): void {
  const { model, answers: _, ...fields } = result;
  const { failure, failedInput, outcomes, queries } = result;
  const hasRule = outcomes.passed + outcomes.failed > 0;
  if (flags.json) say(asciiJson(fields));
  else if (hasRule) say(describeProbe(result, settings, plain));
  else note('No run gave an answer, so there is no rule.');
  if (failure) note(`asktree: ${failure}${failedInput ? `\nThe input was ${describeInput(failedInput, plain)}.` : ''}`);
  if (result.stopped === 'failed') process.exitCode ??= EXIT.failure;
  const only = queries > 1 ? [outcomes.passed, outcomes.failed].indexOf(queries) : -1;
  if (only >= 0) {
    const advice =
      only === 0
        ? 'If you know an input that fails, give it with --bad.'
        : 'If you know an input that passes, give it with --good.';
    note(
      `asktree: The box always gave the same answer, "${printable(model.labelNames[only])}". Check that it reads its inputs. ${advice}`,
    );
  }
  if (hasRule) saveModel(flags.out, model);
}

function parseTwoNames(text: string): string[] {
  const names = parseLabelNames(text);
  if (names.length === 2) return names;
  throw new InvalidArgumentError('probe takes two classes: a box passes or fails.');
}
