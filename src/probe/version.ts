/** Under one version, the inputs, settings, seed and answers give one run. Raise it when other inputs would be tried. */
export const PROBE_VERSION = 2;

/** All that differs between versions. A stored run goes on under its own. */
export interface Policy {
  /** Where few combinations escape the exclusions, they are counted and drawn directly. */
  countsCombinations: boolean;
  /** With repeats, a test takes new votes, so that it cannot pass a graph that has learned the noise in the old. */
  testsOnNewVotes: boolean;
  /** The values that no run has had are tried before the run ends. */
  triesEveryValue: boolean;
  /** A file's numbers are passed on as they are written, and a repeated key is refused. */
  readsAsWritten: boolean;
}

export function policyOf(version: number): Policy {
  const since2 = version >= 2;
  return { countsCombinations: since2, testsOnNewVotes: since2, triesEveryValue: since2, readsAsWritten: since2 };
}
