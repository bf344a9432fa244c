import { InputError } from '../../errors.js';
import { parseOptions } from '../../options.js';
import { type ColumnOracle, conduct, DRIVE_OPTIONS, type DriveOptions, resolveOracle } from '../../oracle/conduct.js';
import type { Oracle } from '../../oracle/oracle.js';
import { Interview, type Plan } from '../../run/interview.js';
import type { Run, RunResult, RunStatus } from '../../run/results.js';
import { RUN_OPTIONS, type RunOptions, type RunSettings } from '../../run/settings.js';
import { MemorySource } from '../../source.js';
import { readWeights } from '../../table/weights.js';
import { FiniteClass } from '../classes/finite-class.js';
import { checkMethodOptions } from './check-options.js';
import { methodOnClass } from './starters.js';

/** The rule that a run on a finite class stands by. */
export interface Chosen<R> {
  rule: R;
  /** Its position in the class. */
  member: number;
}

export type ClassLearner<R> = Run<RunStatus & Chosen<R>, RunResult & Chosen<R>>;

/** Like `createLearner`, for any finite class. The method is the default one or `algorithm2`. */
export async function createClassLearner<R>(
  ruleClass: FiniteClass<R>,
  options: RunOptions = {},
): Promise<ClassLearner<R>> {
  return Interview.start(planFor(checked(ruleClass), parseOptions(RUN_OPTIONS, options)));
}

const LEARN_CLASS_OPTIONS = { ...RUN_OPTIONS, ...DRIVE_OPTIONS };

/** Like `learn`, for any finite class. The method is the default one or `algorithm2`. */
export async function learnClass<R>(
  ruleClass: FiniteClass<R>,
  oracle: Oracle | ColumnOracle,
  options: RunOptions & DriveOptions<RunStatus & Chosen<R>> = {},
): Promise<RunResult & Chosen<R>> {
  const settings = parseOptions(LEARN_CLASS_OPTIONS, options);
  const plan = planFor(checked(ruleClass), settings);
  const { ask } = await resolveOracle(new MemorySource(ruleClass.table), oracle);
  return conduct(await Interview.start(plan, settings.signal), ask, settings);
}

function checked<R>(ruleClass: FiniteClass<R>): FiniteClass<R> {
  if (ruleClass instanceof FiniteClass) return ruleClass;
  throw new InputError('The class must come from listClass or one of the built-in classes.');
}

function planFor<R>(ruleClass: FiniteClass<R>, settings: RunSettings): Plan<number, Chosen<R>, Chosen<R>> {
  const { method, seed, budget, weightColumn } = settings;
  if (method === 'algorithm1')
    throw new InputError('method must be default or algorithm2 for a class, got "algorithm1"');
  checkMethodOptions(settings);
  const { table } = ruleClass;
  const weights = weightColumn === undefined ? undefined : readWeights(table, weightColumn);
  const show = (member: number): Chosen<R> => ({ rule: ruleClass.rule(member), member });
  return {
    rows: table.rowCount,
    seed,
    budget,
    start: methodOnClass(ruleClass, weights, settings),
    show,
    present: async (member) => show(member),
  };
}
