import type { Scatter as Sample } from '../api/scatter.js';
import { messageOf } from '../base/errors.js';
import { chance } from '../base/figures.js';
import { describe, goalOf } from '../goals/index.js';
import { ladderTableOf } from '../goals/promise/ladder-words.js';
import { agreementOf, tallyOf } from '../project/agreement.js';
import type { Dispatcher } from '../project/dispatcher.js';
import type { Project } from '../project/project.js';
import { aboutProject, nameOfTable } from '../project/provenance.js';
import type { Replayer } from '../project/replayer.js';
import type { Summary } from '../project/snapshot.js';
import { awaitsSecond, isDisputed, ruleNamesOf, wordsOf } from '../project/state.js';
import { describeSetback, describeUnused } from '../project/unused.js';
import type { LearnerOptions } from '../run/options.js';
import type { ColumnReport } from '../table/features.js';
import { testsOf } from '../tree/graph.js';
import { describeAgreement } from '../words/agreement.js';
import { CORRECTION_CAVEAT } from '../words/proof.js';
import { downloadsOf } from './downloads.js';
import type { Axis, Progress, Scatter, Standing, Task } from './protocol.js';

const SCATTER_ROWS = 2500;
/** Such a column goes upwards, as on a map. */
const LATITUDE = /(?:^|[^a-z])lat(?:itude)?$/i;

/** What the page shows of a project. */
export class Views {
  private readonly startedAt = new Date().toISOString();
  /** The last one serves while the learner replays. */
  private sample: Sample | undefined;

  private readonly project: Project;
  private readonly replayer: Replayer;

  constructor(private readonly dispatcher: Dispatcher) {
    this.project = dispatcher.project;
    this.replayer = dispatcher.replayer;
  }

  task(): Omit<Task, 'suggestedName' | 'canPlay'> {
    const { source, wording, visibleColumns, run, settings } = this.project;
    const { epsilon = 0.1, tolerance = 0 } = run.settings as LearnerOptions;
    return {
      ...wordsOf(wording),
      ruleNames: ruleNamesOf(wordsOf(wording).labelNames, run),
      table: nameOfTable(source),
      rows: source.rowCount,
      columns: visibleColumns,
      target: { epsilon, tolerance, budget: settings.budget ?? null },
      isCheck: run.settings.check !== undefined,
      makes: goalOf(settings).makes ?? 'rule',
      correctionCaveat: CORRECTION_CAVEAT,
      downloads: downloadsOf(this.project).map(({ name, title }) => ({ name, title })),
    };
  }

  progress(): Progress {
    const { project, replayer } = this;
    const { setback } = replayer;
    const { active } = this.dispatcher;
    const { entries, corrections } = project.state;
    const [status, tally, agreement] = [replayer.status(), tallyOf(entries.values()), agreementOf(entries.values())];
    return {
      startedAt: this.startedAt,
      answers: entries.size,
      corrections,
      setback: status && setback ? describeSetback(project.state, status.labels, setback) : null,
      unused: status && !setback ? describeUnused(project.state, status.labels) : [],
      isUpToDate: replayer.isUpToDate,
      standing: status ? standingFor(project, status, replayer.columns ?? []) : null,
      course: [...replayer.course],
      labellers: [...new Set([...tally.keys(), ...active])].map((name) => ({
        name,
        answers: tally.get(name) ?? 0,
        isActive: active.includes(name),
      })),
      agreement: agreement ? { ...agreement, words: describeAgreement(agreement) } : null,
      secondsDue: [...entries.values()].filter((entry) => awaitsSecond(entry, project.wording.twice)).length,
      disputed: [...entries.values()].filter(isDisputed).length,
      failure: replayer.failure ? messageOf(replayer.failure.error) : (status?.failure ?? null),
    };
  }

  /** By default the axes are the columns that the tree asks about first. */
  async scatter(x: string | undefined, y: string | undefined): Promise<Scatter> {
    this.sample = (await this.replayer.current?.scatter(SCATTER_ROWS)) ?? this.sample;
    const { columns: types = [], values = [], open = [] } = this.sample ?? {};
    const { visibleColumns } = this.project;
    const columns = types.map(({ name }) => name).filter((name) => visibleColumns.includes(name));
    const tree = this.replayer.status()?.tree;
    const asked = tree ? testsOf({ form: 'tree', tree, exact: true }).map(({ column }) => column) : [];
    const usual = [...new Set([...asked, ...columns])].filter((name) => columns.includes(name)).slice(0, 2);
    const [across, upwards] = columns
      .filter((name) => usual.includes(name))
      .sort((a, b) => Number(LATITUDE.test(a)) - Number(LATITUDE.test(b)));
    const axisOf = (wanted: string | undefined): Axis | null => {
      const position =
        wanted !== undefined && columns.includes(wanted) ? types.findIndex(({ name }) => name === wanted) : -1;
      if (position < 0) return null;
      const { name, kind, categories } = types[position];
      return {
        name,
        kind,
        categories,
        values: Array.from(values[position], (value) => (Number.isNaN(value) ? null : value)),
      };
    };
    return { columns, x: axisOf(x ?? across), y: axisOf(y ?? upwards), open };
  }
}

/** A run's standing as the page shows it. It says nothing of checks, as a labeller must treat all rows alike. */
export function standingFor(project: Project, summary: Summary, columns: readonly ColumnReport[]): Standing {
  const { settings, run, state, wording } = project;
  const { tree, certificate, estimate, baseline, leafRows, leafChecks, asOf, labels, openRows, settled } = summary;
  const { forecast = null, promise, deferredRows } = summary;
  const isSpent = labels >= (settings.budget ?? Infinity);
  const end = goalOf(settings).isMet(summary, settings) ? 'certified' : isSpent ? 'budget' : 'finished';
  const description = describe(
    { ...summary, stopped: settled ? end : 'interrupted' },
    {
      ...settings,
      labelNames: ruleNamesOf(wordsOf(wording).labelNames, run),
      columns,
      spent: run.spent,
      ...aboutProject(state, run),
    },
  );
  const { verdict, howSure, worthGoingOn, warnings, steps, target, scope, conclusion, findings, proofs } = description;
  const isTelling = certificate !== null && certificate.errorRate[1] - certificate.errorRate[0] < 1;
  return {
    verdict,
    ...{
      tree,
      certificate,
      estimate,
      baseline,
      leafRows,
      leafChecks,
      labels,
      openRows,
      forecast,
      asOf,
      promise,
      deferredRows,
    },
    ranges: description.ranges,
    ladder: promise && ladderTableOf(promise),
    // The learner may have yet to hear the answers that renew it.
    renewedAt: !settled && Number(summary.renewedAt) > labels ? summary.renewedAt : undefined,
    stopped: settled ? end : null,
    classTables: isTelling || !tree ? description.tables : [],
    briefing: { howGood: description.summary, howSure, worthGoingOn, steps: [...warnings, ...steps] },
    findings,
    proof: {
      target,
      conclusion,
      chance: chance(settings.delta),
      claims: isTelling || !tree ? (proofs[0]?.claims ?? []) : [],
      scope,
    },
  };
}
