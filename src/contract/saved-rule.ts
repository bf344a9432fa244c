import { z } from 'zod';
import { type Model, parseModel } from '../tree/model.js';

const INTERVAL = z.tuple([z.number(), z.number()]);

export const PROFILE = z.array(
  z.object({
    name: z.string(),
    missing: z.number(),
    shares: z.array(z.tuple([z.union([z.number(), z.string()]), z.number()])),
  }),
);

/** How a model's origin counts mistakes. */
const LOSS = z.object({
  weightColumn: z.string().optional(),
  falsePositiveCost: z.number().optional(),
  falseNegativeCost: z.number().optional(),
});
const PROVEN = z.object({ delta: z.number(), errorRate: INTERVAL, costRate: INTERVAL.optional() });

/** A model as `check` keeps it: the rule, and what was known of it when it was saved. */
export const SAVED_RULE = z.object({
  model: z.custom<Model>(),
  loss: LOSS,
  proven: PROVEN.optional(),
  profile: PROFILE.optional(),
});

export type SavedRule = z.output<typeof SAVED_RULE>;

/** An origin is optional for predicting, so any part of it that is damaged counts as absent. */
export function lossOf(model: object): SavedRule['loss'] {
  return LOSS.safeParse('origin' in model && model.origin).data ?? {};
}

export function savedRuleOf(given: unknown): SavedRule {
  const model = parseModel(given);
  const { origin } = model;
  const loss = lossOf(model);
  const isCount = loss.weightColumn === undefined && loss.falsePositiveCost === 1 && loss.falseNegativeCost === 1;
  const rate = Number(origin.mistakes) / Number(origin.rows);
  const proven = origin.command === 'fit' && isCount ? { delta: 0, errorRate: [rate, rate] } : origin.certificate;
  return {
    // The rest of an origin can be large, and says nothing about predictions.
    model: { ...model, origin: {} },
    loss,
    proven: PROVEN.safeParse(proven).data,
    profile: PROFILE.safeParse(origin.profile).data,
  };
}
