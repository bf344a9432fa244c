/** One combination of inputs: the position of each input's value. */
export type Point = Uint8Array | Float64Array;

/** Both ends belong to it. */
export type Span = readonly [low: number, high: number];

/** Holds if the input's position lies in one of the spans, which ascend and do not touch. */
export interface Clause {
  input: number;
  spans: readonly Span[];
}

/** Holds if all of its clauses do. It has at most one for each input. */
export type Term = readonly Clause[];

export function includes(spans: readonly Span[], position: number): boolean {
  for (const span of spans) if (span[0] <= position && position <= span[1]) return true;
  return false;
}

export function holds(term: Term, point: Point): boolean {
  for (const { input, spans } of term) if (!includes(spans, point[input])) return false;
  return true;
}

export function sizeOf(spans: readonly Span[]): number {
  return spans.reduce((total, [low, high]) => total + high - low + 1, 0);
}

/** The position that has `rank` others before it in the spans. */
export function positionAt(spans: readonly Span[], rank: number): number {
  const [low, high] = spans[0];
  return rank <= high - low ? low + rank : positionAt(spans.slice(1), rank - (high - low + 1));
}

export function positionsOf(spans: readonly Span[]): number[] {
  return spans.flatMap(([low, high]) => Array.from({ length: high - low + 1 }, (_, i) => low + i));
}

/** Sorts disjoint spans, and joins those that touch. */
export function joined(spans: readonly Span[]): Span[] {
  const result: [number, number][] = [];
  for (const [low, high] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last?.[1] === low - 1) last[1] = high;
    else result.push([low, high]);
  }
  return result;
}

export function spansOf(positions: Iterable<number>): Span[] {
  return joined([...new Set(positions)].map((position) => [position, position]));
}

export function complementOf(spans: readonly Span[], size: number): Span[] {
  const starts = [0, ...spans.map(([, high]) => high + 1)];
  return starts.map((start, i): Span => [start, (spans[i]?.[0] ?? size) - 1]).filter(([low, high]) => low <= high);
}

export function withValue(point: Point, input: number, position: number): Point {
  const copy = point.slice();
  copy[input] = position;
  return copy;
}

export function keyOfPoint(point: Point): string {
  return point instanceof Uint8Array ? Reflect.apply(String.fromCharCode, null, point) : point.join();
}

export function keyOfTerm(term: Term): string {
  return JSON.stringify(term.toSorted((a, b) => a.input - b.input));
}
