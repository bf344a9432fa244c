import { useMemo, useState } from 'preact/hooks';
import { count } from '../../base/text.js';
import type { Scatter, Standing, Task } from '../../server/protocol.js';
import type { Tree } from '../../tree/tree.js';
import { get } from '../api.js';
import { focusRow, useFetched } from '../hooks.js';
import { whole } from '../words.js';
import { Chart, PLOT, type Placing, placing } from './chart.js';

const SIDES = ['x', 'y'] as const;
type Sides<T> = Record<(typeof SIDES)[number], T>;
const BOX: Sides<[number, number]> = { x: [PLOT.left, PLOT.right], y: [PLOT.bottom, PLOT.top] };

interface Props {
  task: Task;
  standing: Standing;
  showsCuts: boolean;
}

export function OpenRows({ task, standing: { tree, openRows, asOf }, showsCuts }: Props) {
  const [chosen, setChosen] = useState<Partial<Sides<string>>>({});
  const [usesPointer, setUsesPointer] = useState(false);
  // The exact count falls with each of the learner's rows, so it would tell a labeller which were checks.
  const share = Math.round((100 * openRows) / task.rows);
  const causes = [chosen, share, asOf];
  const { value: scatter } = useFetched(() => get<Scatter>('scatter', chosen), causes, { rest: 1000 });
  const picker = (side: keyof typeof BOX, { x, y, columns }: Scatter, shown: string) => (
    <label key={side}>
      <span aria-hidden="true">{side === 'x' ? '→' : '↑'}</span>
      <select
        aria-label={side === 'x' ? 'Column across' : 'Column upwards'}
        value={chosen[side] ?? shown}
        onPointerDown={() => setUsesPointer(true)}
        onKeyDown={() => setUsesPointer(false)}
        onChange={({ currentTarget }) => {
          // Here the keys pick columns. Whoever uses them for that moves on with Tab.
          if (usesPointer) focusRow();
          setChosen({ x: x?.name, y: y?.name, ...chosen, [side]: currentTarget.value });
        }}
      >
        {columns.map((column) => (
          <option key={column} value={column}>
            {column}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <section class="card half" aria-labelledby="open-rows">
      <h2 id="open-rows">Rows still open</h2>
      <p class="hint">
        <span class="dot" /> {share === 0 && openRows > 0 ? 'Under 1' : share}% of the rows may still matter
      </p>
      {scatter?.x && tree && (
        <>
          <Dots scatter={scatter} tree={showsCuts ? tree : undefined} />
          <div class="axes">
            {SIDES.toReversed().map((side) => scatter[side] && picker(side, scatter, scatter[side].name))}
          </div>
        </>
      )}
    </section>
  );
}

function Dots({ scatter, tree }: { scatter: Scatter; tree: Tree | undefined }) {
  const { places, open, closed } = useMemo(() => {
    const places = { x: placing(scatter.x, 'x', BOX.x), y: placing(scatter.y, 'y', BOX.y) };
    const dots = (isOpen: boolean): string[] =>
      scatter.open.flatMap((state, row) => {
        const [x, y] = [places.x.ofRow(row), places.y.ofRow(row)];
        return state !== isOpen || x === undefined || y === undefined ? [] : `M${x.toFixed(1)} ${y.toFixed(1)}h0`;
      });
    return { places, open: dots(true), closed: dots(false) };
  }, [scatter]);
  const columns = SIDES.flatMap((side) => scatter[side]?.name ?? []).join(' and ');
  const description = `A sample of ${count(open.length + closed.length, 'row')} by ${columns}, with ${whole(open.length)} still open.`;
  return (
    <Chart description={description} xTicks={places.x.ticks} yTicks={places.y.ticks}>
      <path class="dots closed" d={closed.join('')} />
      <path class="dots open" d={open.join('')} />
      {tree && <path class="cuts" d={cutsOf(tree, scatter, places, BOX)} />}
    </Chart>
  );
}

/** The lines along which the tree cuts the plot, down to its first split on another column. */
function cutsOf(tree: Tree, scatter: Scatter, places: Sides<Placing>, box: typeof BOX): string {
  if ('prediction' in tree || tree.op !== '<=') return '';
  const side = SIDES.find((name) => scatter[name]?.name === tree.column);
  const at = side && places[side].ofThreshold(tree.value);
  if (!side || at === undefined) return '';
  return [
    side === 'x' ? `M${at} ${box.y[0]}V${box.y[1]}` : `M${box.x[0]} ${at}H${box.x[1]}`,
    cutsOf(tree.yes, scatter, places, { ...box, [side]: [box[side][0], at] }),
    cutsOf(tree.no, scatter, places, { ...box, [side]: [at, box[side][1]] }),
  ].join('');
}
