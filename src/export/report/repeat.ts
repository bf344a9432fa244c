import type { Learned } from '../../contract/origin.js';
import { flagOf } from '../../words/flags.js';

/** The command that gives this run again, from the same table and the same answers. */
export function commandOf(origin: Learned): string {
  const { project, audited, certificate, features } = origin;
  const { types = {}, missing = [], ...notation } = (project?.reading ?? {}) as { types?: object; missing?: string[] };
  const rule =
    audited &&
    ('column' in audited ? { ruleColumn: audited.column, rulePositive: audited.positive } : { rule: 'RULE.json' });
  const unusual = <K extends keyof Learned>(name: K, usual: Learned[K]): object =>
    origin[name] === usual ? {} : { [name]: origin[name] };
  const options = {
    ...(project?.labelColumn === undefined
      ? { oracle: 'ORACLE' }
      : { labelColumn: project.labelColumn, positive: project.positive }),
    ...rule,
    seed: origin.seed,
    depth: origin.depth,
    epsilon: origin.epsilon,
    delta: certificate?.delta ?? origin.delta,
    features: features?.map((name) => (/[",\r\n]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join(),
    ...Object.fromEntries(
      (['budget', 'bins', 'class', 'halving', 'weightColumn'] as const).map((name) => [name, origin[name]]),
    ),
    constants: typeof origin.constants === 'object' ? Object.values(origin.constants).join() : origin.constants,
    ...unusual('tolerance', 0),
    ...unusual('method', 'default'),
    ...unusual('lookahead', 8),
    ...unusual('distinctFeatures', false),
    ...unusual('falsePositiveCost', 1),
    ...unusual('falseNegativeCost', 1),
    ...notation,
  };
  const pairs: [string, unknown][] = [
    ...Object.entries(options),
    ...Object.entries(types).map(([name, kind]): [string, string] => ['type', `${name}=${kind}`]),
    ...missing.map((text): [string, string] => ['missing', text]),
  ];
  const flags = pairs.flatMap(([name, value]) =>
    value === undefined || value === ''
      ? []
      : value === true
        ? flagOf(name)
        : `${flagOf(name)} ${shellWord(String(value))}`,
  );
  return [`asktree ${audited ? 'audit' : 'learn'} TABLE`, ...flags].join(' ');
}

function shellWord(text: string): string {
  return /^[\w.,=:/+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
