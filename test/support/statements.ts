// Everything that a status or a result states, beside its true value. A new statement needs one more entry here.

/** For the rounding in brute force's own sums. */
const ROUNDING = 1e-11;

const atMost = (x, bound) => x <= bound + ROUNDING * Math.max(1, Math.abs(bound));
const within = (x, [low, high]) => atMost(low, x) && atMost(x, high);
/** A share of nothing is undefined, so any interval will do. */
const hasShare = (part, rest, interval) => part + rest === 0 || within(part / (part + rest), interval);

/** By field of a certificate: whether the stated value is true of the rule with these calls. */
const CERTIFICATE = {
  delta: (delta, _, truth) => delta === (truth.options.delta ?? 0.05),
  factor: (factor, calls, truth) => factor === null || atMost(truth.objective(calls), factor * truth.bestLoss),
  excessRate: (rate, calls, truth) => atMost((truth.objective(calls) - truth.bestLoss) / truth.totalWeight, rate),
  leafPenalty: (rate, _, truth) => rate === truth.options.leafPenalty,
  costRate: (interval, calls, truth) => within(truth.loss(calls) / truth.totalWeight, interval),
  errorRate: (interval, calls, truth) =>
    within((truth.outcome(calls, 0, 1) + truth.outcome(calls, 1, 0)) / truth.totalWeight, interval),
  precision: (interval, calls, truth) =>
    interval === null
      ? truth.weigh((id) => calls[id]) === 0
      : hasShare(truth.outcome(calls, 1, 1), truth.outcome(calls, 1, 0), interval),
  recall: (interval, calls, truth) => hasShare(truth.outcome(calls, 1, 1), truth.outcome(calls, 0, 1), interval),
};

/** By field of an audit's finding. `calls` are those of the run's own tree. */
const FINDING = {
  verdict: (verdict, calls, truth) =>
    ({
      certified: meetsTarget(truth.audited, truth),
      beaten: truth.objective(calls) < truth.objective(truth.audited),
      undecided: true,
    })[verdict],
  leadRate: (rate, calls, truth) =>
    atMost(rate, (truth.objective(truth.audited) - truth.objective(calls)) / truth.totalWeight),
};

function meetsTarget(calls, truth) {
  const { epsilon = 0.1, tolerance = 0 } = truth.options;
  return CERTIFICATE.factor(1 + epsilon, calls, truth) || CERTIFICATE.excessRate(tolerance, calls, truth);
}

/** Each statement of a status or a result, as `{ name, stated, isTrue }`. A field that has no entry is an error. */
export function judge({ tree, certificate, audit, stopped }, truth) {
  const fieldsOf = (stated, checks, calls, prefix) =>
    Object.entries(stated ?? {}).map(([field, value]) => {
      if (!checks[field]) throw new Error(`Nothing checks the statement "${prefix}${field}".`);
      return { name: prefix + field, stated: value, isTrue: checks[field](value, calls, truth) };
    });
  const calls = truth.callsOf(tree);
  const { certificate: ofAudited, ...finding } = audit ?? {};
  const { minLeaf } = truth.options;
  const smallest = minLeaf && Math.min(...truth.leafSizes(tree));
  return [
    ...(minLeaf ? [{ name: 'minLeaf', stated: smallest, isTrue: smallest >= minLeaf }] : []),
    ...fieldsOf(certificate, CERTIFICATE, calls, ''),
    ...fieldsOf(ofAudited, CERTIFICATE, truth.audited, 'audit.'),
    ...fieldsOf(finding, FINDING, calls, 'audit.'),
    ...(stopped === 'certified' ? [{ name: 'certified', stated: stopped, isTrue: meetsTarget(calls, truth) }] : []),
  ];
}
