// The fixtures of release 1 were made from these tables, so nothing here may change. New tables get a file of their
// own. Only whole-number arithmetic and division are used, which give the same bits on every machine.

/** Park and Miller's generator, as a function that draws a whole number below `limit`. */
function drawsFrom(seed) {
  let state = seed * 7919;
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * limit);
  };
}

const REGIONS = ['north', 'south', 'east', 'west', 'île'];

/** Rows `{ a, b, c, label }`, with `levels` values in each feature. Of each thousand labels, about `flips` are flipped. */
export function numbers({ rows, levels = 1000, flips = 0 }, rule) {
  const draw = drawsFrom(1);
  const share = () => draw(levels) / levels;
  return Array.from({ length: rows }, () => {
    const row = { a: share(), b: share(), c: share() };
    return { ...row, label: Number(rule(row) !== draw(1000) < flips) };
  });
}

export const stump = ({ a }) => a > 0.62;
export const corner = ({ a, b }) => a > 0.4 && b <= 0.7;
export const threeDeep = ({ a, b, c }) => (a > 0.5 ? b > 0.3 && c <= 0.8 : c > 0.7);
export const fourDeep = ({ a, b, c }) => (a > 0.3 ? b > 0.2 && c <= 0.7 && a <= 0.8 : c > 0.6);

/** Orders with every type of column, missing amounts and regions, and weights from 0 to 9. */
export function orders({ rows, flips = 0 }) {
  const draw = drawsFrom(2);
  return Array.from({ length: rows }, () => {
    const amount = draw(10) === 0 ? null : draw(2000) / 4;
    const region = draw(12) === 0 ? null : REGIONS[draw(REGIONS.length)];
    const placed = new Date(Date.UTC(2024, 0, 1 + draw(366))).toISOString().slice(0, 10);
    const isRisky = region === 'south' ? placed > '2024-04-15' : amount === null || amount > 380;
    const label = Number(isRisky !== draw(1000) < flips);
    return { amount, region, placed, member: draw(3) === 0, weight: draw(10), label };
  });
}

/** The inputs of a build, for `probe`. */
export const BUILD_INPUTS = {
  lto: [0, 1],
  debug: [0, 1],
  strip: [false, true],
  opt: ['O0', 'O2', 'O3'],
  cache: [null, 'on'],
  jobs: { min: 1, max: 200 },
};

export const buildFails = ({ lto, debug, opt, jobs }) => (lto === 1 && debug === 0) || (opt === 'O3' && jobs > 140);

/** Builds as they might be met in use: mostly without `lto`, and with few jobs. */
export function builds(rows) {
  const draw = drawsFrom(3);
  return Array.from({ length: rows }, () => ({
    lto: Number(draw(5) === 0),
    debug: draw(2),
    strip: draw(2) === 0,
    opt: BUILD_INPUTS.opt[draw(3)],
    cache: BUILD_INPUTS.cache[draw(2)],
    jobs: 1 + draw(1 + draw(200)),
  }));
}
