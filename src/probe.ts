import type { Oracle } from './api/public-types.js';
import type { ProbeOptions } from './probe/options.js';
import * as probing from './probe/probe.js';
import type * as probed from './probe/result.js';
import type { Inputs } from './probe/space/input.js';
import type { GraphModel, ReadableRule } from './tree/public-types.js';

export type { ProbeAnswer, ProbeOptions } from './probe/options.js';
export type { Cause, ProbeStatus, Untried } from './probe/result.js';
export type { InputRange, Inputs, InputValue } from './probe/space/input.js';
export type { Pattern } from './probe/space/space.js';
export { formatRule } from './tree/format-rule.js';
export type { Condition } from './tree/graph.js';
export type { GraphModel, ReadableRule } from './tree/public-types.js';

export interface ProbeResult extends probed.ProbeResult {
  rule: ReadableRule;
  model: GraphModel;
}

/**
 * Finds the rule by which a black box fails, trying inputs of its own choice. The oracle answers 1 for "fails", 0 for
 * "passes" and null for "cannot be run". A cap, an abort and a failing oracle all return too, with the best rule so far
 * and every answer; only bad input throws.
 */
export const probe = probing.probe as (inputs: Inputs, oracle: Oracle, options?: ProbeOptions) => Promise<ProbeResult>;
