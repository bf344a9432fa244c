import type { Row } from 'asktree';

/** A greedy tree by Gini impurity on inputs of 0 and 1, grown until its leaves are pure. */
export function cart(rows: readonly Row[], fails: (row: Row) => boolean): (row: Row) => boolean {
  const names = Object.keys(rows[0]);
  const columns = names.map((name) => Uint8Array.from(rows, (row) => row[name] as number));
  const labels = rows.map((row) => Number(fails(row)));
  const impurity = (ones: number, all: number): number => (all > 0 ? (ones * (all - ones)) / all : Infinity);
  const grow = (ids: number[]): ((row: Row) => boolean) => {
    const ones = ids.reduce((total, id) => total + labels[id], 0);
    if (ones === 0 || ones === ids.length) return () => ones > 0;
    const scores = columns.map((column) => {
      let [right, rightOnes] = [0, 0];
      for (const id of ids) {
        right += column[id];
        rightOnes += column[id] & labels[id];
      }
      return impurity(rightOnes, right) + impurity(ones - rightOnes, ids.length - right);
    });
    const best = scores.indexOf(Math.min(...scores));
    const sides = [0, 1].map((value) => grow(ids.filter((id) => columns[best][id] === value)));
    return (row) => sides[row[names[best]] as number](row);
  };
  return grow([...rows.keys()]);
}
