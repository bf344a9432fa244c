import TinyQueue from 'tinyqueue';
import { allRows, rowsInRegion } from '../../pool/match.js';
import type { Feature } from '../../pool/pool.js';
import { type Costs, type SearchLimits, type Solution, toGains } from '../../solver/problem.js';
import { rankRows } from '../../solver/ranked-rows.js';
import { isOrdered } from '../../table/column.js';
import type { Effort, Task } from '../../task.js';
import { applyRule, type Rule } from '../../tree/rule.js';
import type { LabelledRows } from '../labelled-rows.js';
import { type Rows, TreeSpace } from '../tree-space.js';
import { anyTree, type Block, type BlockLane, type Bundle, blockContains, bundle } from './block.js';
import { regionOf } from './cover.js';
import { Points, Pricer } from './pricer.js';

const MOST_BLOCKS = 2048;
/** A block is halved while its uncertain rows may hide this share of the room between the best tree and the ceiling. */
const DOUBT_SHARE = 0.5;

/** The trees of depth 1 or 2 that are not yet ruled out, over all thresholds, as blocks. */
export class Survivors extends TreeSpace {
  readonly shrinks = true;
  private bundles: Bundle[] | undefined;
  /** Of some rows, those inside the region. On the others all survivors cost the same. */
  private inside = new WeakMap<Rows, { of: number; rows: Uint32Array; points: Points }>();

  constructor(
    rows: LabelledRows<Rule>,
    private readonly features: readonly Feature[],
    private lanes: BlockLane[],
  ) {
    super(rows);
  }

  contains(rule: Rule): boolean {
    return this.lanes.some((lane) => lane.some((block) => blockContains(block, rule)));
  }

  /** Best-first search: first through bundles of blocks, then through the thresholds of one block. */
  *minimiseOn(rows: Rows, costs: Costs, { effort, cutoff = Infinity, slack = 0 }: SearchLimits): Task<Solution> {
    const { pricer, base } = this.pricerFor(rows, costs);
    this.bundles ??= this.lanes.map(bundle);
    const queue = new TinyQueue<{ bundle: Bundle; lower: number }>([], (a, b) => a.lower - b.lower);
    let best = pricer.price(this.lanes[0][0]);
    let next = this.bundles;
    for (;;) {
      for (const bundle of next) {
        const price = pricer.price(bundle.hull);
        if (price.cost < best.cost && (!bundle.halves || this.contains(price.rule))) best = price;
        if (bundle.halves || price.lower < price.cost) queue.push({ bundle, lower: price.lower });
        if (effort.spend(price.work)) yield;
      }
      const head = queue.pop();
      if (!head || head.lower >= Math.min(cutoff - base, best.cost - slack) || effort.exhausted) {
        return { rule: best.rule, cost: base + best.cost, lower: base + Math.min(best.cost, head?.lower ?? Infinity) };
      }
      next = head.bundle.halves ?? pricer.bisect(head.bundle.hull).map((hull) => ({ hull }));
    }
  }

  *eliminate(costs: Costs, ceiling: number, effort: Effort): Task<void> {
    const { pricer, base } = this.pricerFor(this.rows, costs);
    const room = ceiling - base;
    const queue = new TinyQueue<{ lane: number; block: Block; doubt: number }>([], (a, b) => b.doubt - a.doubt);
    let leastCost = Infinity;
    function* keepIfCheap(lane: number, block: Block): Task<void> {
      const price = pricer.price(block);
      leastCost = Math.min(leastCost, price.cost);
      if (price.lower <= room) queue.push({ lane, block: pricer.narrow(block, price, room), doubt: price.doubt });
      if (effort.spend(price.work)) yield;
    }
    for (const [lane, blocks] of this.lanes.entries()) for (const block of blocks) yield* keepIfCheap(lane, block);
    while (queue.length < MOST_BLOCKS && !effort.exhausted) {
      const head = queue.peek();
      if (!head || head.doubt <= DOUBT_SHARE * Math.max(0, room - leastCost)) break;
      queue.pop();
      for (const half of pricer.bisect(head.block)) yield* keepIfCheap(head.lane, half);
    }
    // Nothing is left only if the inequality has failed, which δ allows for. The run goes on with the trees it had.
    if (queue.length > 0) this.keepOnly(queue.data);
  }

  private keepOnly(kept: readonly { lane: number; block: Block }[]): void {
    const lanes = this.lanes.map((): BlockLane => []);
    for (const { lane, block } of kept) lanes[lane].push(block);
    this.lanes = lanes.filter((lane) => lane.length > 0);
    for (const lane of this.lanes) lane.sort((a, b) => ((a.root?.low ?? 0) < (b.root?.low ?? 0) ? -1 : 1));
    this.region = regionOf(this.lanes, this.features);
    this.bundles = undefined;
    this.inside = new WeakMap();
  }

  private pricerFor(all: Rows, costs: Costs): { pricer: Pricer; base: number } {
    const { values, count } = all;
    let inside = this.inside.get(all);
    if (inside?.of !== count) {
      const added = rowsInRegion(this.region, values, allRows(count).subarray(inside?.of));
      const rows = Uint32Array.from([...(inside?.rows ?? []), ...added]);
      const own = values.map((xs) => pick(xs, rows));
      inside = { of: count, rows, points: new Points(rankRows(own, this.features.map(isOrdered), rows.length)) };
      this.inside.set(all, inside);
    }
    const { rows, points } = inside;
    const { base, gains } = toGains(points.ranked, [pick(costs[0], rows), pick(costs[1], rows)]);
    const survivor = anyTree(this.lanes[0][0]);
    let outside = 0;
    for (let row = 0, next = 0; row < count; row++) {
      if (rows[next] === row) next++;
      else outside += costs[applyRule(survivor, values, row)][row];
    }
    return { pricer: new Pricer(points, gains), base: base + outside };
  }
}

function pick(values: ArrayLike<number>, rows: Uint32Array): Float64Array {
  const picked = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) picked[i] = values[rows[i]];
  return picked;
}
