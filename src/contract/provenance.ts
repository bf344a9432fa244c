import { z } from 'zod';

/** A model's `origin.project`: where in a project's log it was made. */
export const PROVENANCE = z.object({
  /** The table's fingerprint. */
  table: z.string(),
  /** How its cells were read. */
  reading: z.record(z.string(), z.unknown()),
  labelColumn: z.string().optional(),
  positive: z.string().optional(),
  run: z.int(),
  /** How many runs the project had. δ is for each. */
  runs: z.int(),
  /** How often the run's budget or lookahead had changed. */
  stage: z.int().min(0),
  corrections: z.int(),
  /** A solve was stopped by the clock, so a replay need not end in the same place. */
  cutShort: z.literal(true).optional(),
});

export type Provenance = z.output<typeof PROVENANCE>;
