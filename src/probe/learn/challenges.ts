import type { Random } from '../space/random.js';
import type { Space } from '../space/space.js';
import { complementOf, holds, includes, type Point, type Span, sizeOf, type Term, withValue } from '../space/term.js';

/** Each pair is a random point and its opposite, so that a condition that the term lacks is broken in one of them. */
const RANDOM_PAIRS = 2;
/** Of a category's other values, this many are tried for each condition. */
const MOST_OTHER_VALUES = 3;

/**
 * Points that put a term to the test, where random draws would seldom come. All keep clear of the exclusions and, as
 * far as the witness does, of the `others`, which could hide the term's effect.
 */
export class Challenges {
  private readonly avoided: Term[];
  private readonly allowed: (readonly Span[])[];

  /** The term holds on `witness`, which is not excluded. */
  constructor(
    private readonly space: Space,
    private readonly term: Term,
    private readonly witness: Point,
    others: readonly Term[],
  ) {
    this.avoided = [...space.exclusions, ...others.filter((other) => !holds(other, witness))];
    this.allowed = space.inputs.map((_, i) => term.find(({ input }) => input === i)?.spans ?? space.allOf(i));
  }

  /** As unlike the witness as the term permits: the likeliest to show that a condition is lacking. */
  opposite(random: Random): Point {
    return this.cleared(this.oppositeOf(this.witness, random), random);
  }

  /** More points inside the term. The first changes as few inputs from their first values as it can. */
  inside(random: Random): Point[] {
    const { plain } = this.space;
    const points: Point[] = [
      plain.map((first, input) => (includes(this.allowed[input], first) ? first : this.witness[input])),
    ];
    for (let pair = 0; pair < RANDOM_PAIRS; pair++) {
      const point = plain.map((_, input) => random.within(this.allowed[input]));
      points.push(point, this.oppositeOf(point, random));
    }
    return points.map((point) => this.cleared(point, random));
  }

  /** The witness with one condition broken, for each: these show that a condition is not needed. */
  outside(random: Random): Point[] {
    return this.term.flatMap(({ input, spans }) => {
      const { size, ordered } = this.space.inputs[input];
      const rest = complementOf(spans, size);
      const positions = ordered
        ? rest.flat()
        : Array.from({ length: Math.min(MOST_OTHER_VALUES, sizeOf(rest)) }, () => random.within(rest));
      return [...new Set(positions)].map((position) => withValue(this.witness, input, position));
    });
  }

  private oppositeOf(point: Point, random: Random): Point {
    return point.map((position, input) => {
      const spans = this.allowed[input];
      const [low, high] = [spans[0][0], spans[spans.length - 1][1]];
      if (this.space.inputs[input].ordered || low === high) return position - low > high - position ? low : high;
      for (;;) {
        const other = random.within(spans);
        if (other !== position) return other;
      }
    });
  }

  /** Moves inputs back to the witness's values until no avoided term holds. The witness itself is the last resort. */
  private cleared(point: Point, random: Random): Point {
    for (;;) {
      const broken = this.avoided.find((term) => holds(term, point));
      if (!broken) return point;
      const { input } = random.pick(broken.filter(({ input, spans }) => !includes(spans, this.witness[input])));
      point[input] = this.witness[input];
    }
  }
}
