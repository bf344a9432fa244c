import { OptionError } from '../../base/errors.js';
import { bound } from '../../base/figures.js';
import type { Finding } from '../../run/statement.js';
import { describeClass } from '../../words/describe-class.js';
import type { About, Described, Description, TextTable } from '../../words/description.js';
import type { Goal } from '../goal.js';
import { nearBest } from '../near-best/goal.js';
import { describeNearBest } from '../near-best/words.js';
/** A run for a tree near the best, which ends once the user's rule is certified or beaten. */
export const audit: Goal = {
  ...nearBest,
  name: 'an audit',
  isChosenBy: (options) => options.audit !== undefined,
  takes: [...nearBest.takes, 'audit'],
  reasons: Object.fromEntries(
    ['leaves', 'minPrecision', 'minRecall', 'maxError', 'defer'].map((name) => [
      name,
      'it compares a rule with the best tree. check measures one',
    ]),
  ),
  refuse(settings) {
    const { class: ruleClass = 'trees', leafPenalty, audit: rule = {} } = settings;
    nearBest.refuse?.(settings);
    if (!['trees', 'thresholds'].includes(ruleClass))
      throw new OptionError('class', `must be trees or thresholds for an audit, got ${ruleClass}`);
    if (leafPenalty && 'column' in rule)
      throw new OptionError(
        'leafPenalty',
        'must be left out to audit a column, which has no leaves to count. Give the rule as a model.',
      );
  },
  describe: describeAudit,
};

function describeAudit(described: Described, about: About): Description {
  const { audit: finding, baseline, labels, skips, failed = 0, stopped } = described;
  const ofTree = describeNearBest({ ...described, baseline: undefined }, about, { subject: 'The tree that was found' });
  if (!finding) return ofTree;
  const isCertified = finding.verdict === 'certified';
  const conclusion = conclusionOf(finding, failed);
  const ofRule = describeNearBest({ ...finding, baseline, labels, skips, stopped }, about, {
    subject: 'Your rule',
    flaws: [finding.verdict === 'beaten' && ['A better rule was found', conclusion]],
  });
  const [{ opening, claims }] = ofRule.proofs;
  const captioned = (whose: string, tables: TextTable[]): TextTable[] =>
    tables.map((table) => ({ ...table, caption: `${whose}. ${table.caption}` }));
  return {
    ...ofTree,
    verdict: ofRule.verdict,
    summary: ofRule.summary,
    rates: ofRule.rates && {
      ...ofRule.rates,
      gist: [...ofRule.rates.gist, ...leadOf(finding).map((lead) => `Your rule ${lead}.`)],
    },
    caveats: [...new Set([...(isCertified ? describeClass(about) : []), ...(ofTree.caveats ?? [])])],
    proofs: [{ opening, claims: [...leadOf(finding), ...claims] }, ...(isCertified ? [] : ofTree.proofs)],
    conclusion,
    findings: finding.verdict === 'beaten' ? [] : [conclusion],
    tables: [
      ...captioned('Your rule', ofRule.tables),
      ...(isCertified ? [] : captioned('The tree that was found', ofTree.tables.slice(0, 1))),
    ],
    howSure: ofRule.howSure,
    whyStopped: finding.verdict === 'undecided' ? ofTree.whyStopped : 'the audit has its verdict',
  };
}

function conclusionOf({ verdict, certificate }: Finding, failed: number): string {
  const noun = certificate.leafPenalty ? 'score' : certificate.costRate && 'cost';
  const scope = failed > 0 ? ', on the rows that the oracle answers' : '';
  return {
    certified: `Certified: your rule is near the best${scope}.`,
    beaten: `Beaten: the tree that was found ${noun ? `has a lower ${noun}` : 'makes fewer mistakes'} than your rule${scope}.`,
    undecided: 'Undecided: your rule is neither proven near the best, nor beaten.',
  }[verdict];
}

function leadOf({ certificate, leadRate }: Finding): string[] {
  if (leadRate === undefined) return [];
  const lead = certificate.costRate
    ? `${bound(leadRate, 'down')} per row`
    : `${bound(100 * leadRate, 'down')} percentage points`;
  return [`is behind the tree that was found by ${certificate.leafPenalty ? 'a score of ' : ''}at least ${lead}`];
}
