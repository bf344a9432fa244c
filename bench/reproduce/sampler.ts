import { uniformSource } from '../generate.js';
import type { Line } from './line.js';

/** Sampled points, and what they say about the thresholds `low` to `high`. */
export class Sample {
  /** Entry i is for the thresholds that leave i of the points below them. */
  private readonly mistakes: Int32Array;
  readonly fewest: number;

  constructor(
    private readonly points: Uint32Array,
    labels: Uint32Array,
    private readonly low: number,
    private readonly high: number,
  ) {
    const mistakes = new Int32Array(points.length + 1);
    for (const label of labels) mistakes[0] += 1 - label;
    for (let i = 0; i < labels.length; i++) mistakes[i + 1] = mistakes[i] + (labels[i] ? 1 : -1);
    this.mistakes = mistakes;
    this.fewest = mistakes.reduce((a, b) => Math.min(a, b));
  }

  mistakesOf(threshold: number): number {
    return this.mistakes[this.points.findLastIndex((point) => point < threshold) + 1];
  }

  /** The middle of the first stretch of thresholds with the fewest mistakes. */
  best(): number {
    const i = this.mistakes.indexOf(this.fewest);
    return Math.floor((this.first(i) + this.last(i)) / 2);
  }

  /** The least and the greatest threshold with at most `slack` mistakes more than the fewest. */
  within(slack: number): [number, number] {
    const isKept = (mistakes: number): boolean => mistakes <= this.fewest + slack;
    return [this.first(this.mistakes.findIndex(isKept)), this.last(this.mistakes.findLastIndex(isKept))];
  }

  private first(i: number): number {
    return i === 0 ? this.low : this.points[i - 1] + 1;
  }

  private last(i: number): number {
    return this.points[i] ?? this.high;
  }
}

/** Draws from a line, and counts the distinct points whose label it has asked. */
export class Sampler {
  labels = 0;
  readonly rows: number;
  private readonly isAsked: Uint8Array;
  private readonly uniform: () => number;

  constructor(
    private readonly line: Line,
    seed: number,
  ) {
    this.rows = line.rows;
    this.isAsked = new Uint8Array(line.rows);
    // Negated, so that it is never the seed of the line's noise.
    this.uniform = uniformSource(-seed);
  }

  /** A fresh uniform subset of the points `low` to `high` − 1, by Floyd's algorithm. All of them if `size` is not less. */
  draw(size: number, low = 0, high = this.rows): Sample {
    const points = new Uint32Array(Math.min(size, high - low));
    const isDrawn = new Uint8Array(high - low);
    for (let i = 0, top = high - low - points.length; i < points.length; i++, top++) {
      const pick = Math.floor(this.uniform() * (top + 1));
      const offset = isDrawn[pick] ? top : pick;
      isDrawn[offset] = 1;
    }
    for (let i = 0, offset = -1; i < points.length; i++) {
      offset = isDrawn.indexOf(1, offset + 1);
      points[i] = low + offset;
      this.labels += 1 - this.isAsked[low + offset];
      this.isAsked[low + offset] = 1;
    }
    return new Sample(points, points.map(this.line.labelOf), low, high);
  }
}
