import type { RankedFeature } from './ranked-rows.js';

/** A subset's points along one feature, in runs of equal value. Entry r of each array is about run r. */
export interface Axis {
  feature: number;
  source: RankedFeature;
  order: Int32Array;
  runs: number;
  /** Run 0 holds the missing values, and is the only one that can be empty. */
  ends: Int32Array;
  codes: Int32Array;
  /** The sum of gains over runs 0 to r. */
  gain: Float64Array;
  /** The same sum of their absolute values. */
  weight: Float64Array;
}

/** The points that reach one node of a tree. The search keeps one subset for each level, and refills it. */
export class Subset {
  size = 0;
  /** What predicting 0 everywhere costs. */
  costOfZero = 0;
  /** What predicting 1 everywhere costs. */
  costOfOne = 0;
  /** The features that may still be split on, and that vary here. */
  axes: Axis[] = [];
  private readonly storage: Axis[];

  constructor(
    features: readonly RankedFeature[],
    private readonly gains: Float64Array,
  ) {
    this.storage = features.map((source, feature) => {
      const runs = source.levels.length + 1;
      const [ends, codes] = [new Int32Array(runs), new Int32Array(runs)];
      const [gain, weight] = [new Float64Array(runs), new Float64Array(runs)];
      return { feature, source, order: new Int32Array(gains.length), runs: 0, ends, codes, gain, weight };
    });
  }

  /** Takes every point that has something at stake. */
  fillWithAll(): void {
    const all = this.storage.map(({ feature, source }) => ({ feature, order: source.order }));
    this.fill(all, this.gains.length, this.gains, true);
  }

  /** Takes the parent's points that are marked with a non-zero value (or, if not `marked`, the others). */
  fillFrom(parent: Subset, marks: Float64Array, marked: boolean, without: number): void {
    const axes = parent.axes.filter(({ feature }) => feature !== without);
    this.fill(axes, parent.size, marks, marked, parent.axes[0].order);
  }

  private fill(
    from: readonly Pick<Axis, 'feature' | 'order'>[],
    size: number,
    marks: Float64Array,
    marked: boolean,
    points?: Int32Array,
  ): void {
    const { gains } = this;
    this.size = this.costOfZero = this.costOfOne = 0;
    for (let i = 0; i < size; i++) {
      const point = points ? points[i] : i;
      if ((marks[point] !== 0) !== marked) continue;
      this.size++;
      if (gains[point] > 0) this.costOfZero += gains[point];
      else this.costOfOne -= gains[point];
    }
    this.axes = [];
    if (this.costOfZero === 0 || this.costOfOne === 0) return;
    for (const { feature, order } of from) {
      const axis = this.storage[feature];
      fillAxis(axis, order, size, marks, marked, gains);
      if (axis.runs > (axis.ends[0] > 0 ? 1 : 2)) this.axes.push(axis);
    }
  }
}

function fillAxis(
  axis: Axis,
  from: Int32Array,
  size: number,
  marks: Float64Array,
  marked: boolean,
  gains: Float64Array,
): void {
  const { order, ends, codes, gain, weight } = axis;
  const codeOf = axis.source.codes;
  let taken = 0;
  let run = 0;
  let code = 0;
  let gainSoFar = 0;
  let weightSoFar = 0;
  ends[0] = gain[0] = weight[0] = 0;
  for (let i = 0; i < size; i++) {
    const point = from[i];
    if ((marks[point] !== 0) !== marked) continue;
    if (codeOf[point] !== code) {
      code = codeOf[point];
      codes[++run] = code;
    }
    order[taken++] = point;
    gainSoFar += gains[point];
    weightSoFar += Math.abs(gains[point]);
    ends[run] = taken;
    gain[run] = gainSoFar;
    weight[run] = weightSoFar;
  }
  axis.runs = run + 1;
}
