import type { BlackBox } from '../black-box.js';
import { constantGraph, evaluate, type ParityGraph } from '../graph.js';
import type { Random } from '../space/random.js';
import type { Space } from '../space/space.js';
import type { Point } from '../space/term.js';
import { bisect } from './bisect.js';
import { StandIns } from './stand-ins.js';
import { ObservationTable } from './table.js';

export interface Tools {
  space: Space;
  blackBox: BlackBox;
  /** For the learner's own choices. Tests have another stream. */
  random: Random;
}

/** Keeps a graph, and corrects it on counterexamples. It predicts 0 until it has seen a point fail. */
export class GraphLearner {
  private table: ObservationTable | undefined;
  private standIns: StandIns;

  constructor(
    private readonly tools: Tools,
    private readonly maxWidth: number,
  ) {
    this.standIns = this.noStandIns();
  }

  get graph(): ParityGraph {
    return this.table?.graph ?? NEVER;
  }

  /** The points in whose cells nothing could be run. */
  get dontCares(): Point[] {
    return this.standIns.dontCares;
  }

  /** Whether the point has run, with another answer than the graph's. */
  errsOn(point: Point): boolean {
    return this.tools.blackBox.peek(point) === 1 - evaluate(this.graph, point);
  }

  /** Changes the graph until it is right on the point. */
  async correct(point: Point): Promise<void> {
    // A known answer may still lack some of its votes.
    await this.tools.blackBox.ask(point);
    while (this.errsOn(point)) {
      await this.tools.blackBox.pause();
      if (this.table) await this.improve(this.table, point);
      else this.table = new ObservationTable(this.tools.space, point, this.standIns.labelsOf, this.maxWidth);
    }
  }

  /** Asks again about a point. Returns whether its answer was overturned. */
  async recheck(point: Point): Promise<boolean> {
    if (!(await this.tools.blackBox.recheck(point))) return false;
    if (this.table && this.tools.blackBox.peek(this.table.base) === 1) {
      this.standIns.dismiss();
      await this.table.refresh();
    } else {
      this.table = undefined;
      this.standIns = this.noStandIns();
    }
    return true;
  }

  private async improve(table: ObservationTable, point: Point): Promise<void> {
    const { blackBox } = this.tools;
    const representative = table.representativeOf(point);
    const standIn = await this.standIns.standInFor(representative);
    if (!standIn) {
      this.standIns.appoint(representative, point);
      return table.refresh();
    }
    if (blackBox.peek(standIn) === blackBox.peek(point)) return table.repair(representative);
    // Two points of one cell have different answers, so an input matters in a way that the table does not know yet.
    const { input, pair } = await bisect(this.tools, [standIn, point]);
    // If it does not, one of these two answers is a fluke. Nowhere is a repeat more likely to show a flaky black box.
    for (const end of pair) if (await this.recheck(end)) return;
    table.separate(input, ...pair);
    await (this.standIns.dismiss() ? table.refresh() : table.solve());
  }

  private noStandIns(): StandIns {
    return new StandIns(this.tools, () => this.table?.cases ?? []);
  }
}

const NEVER = constantGraph(0);
