import { join } from 'node:path';
import { readTable } from 'asktree/node';
import { REAL_TABLES } from './certify.js';
import { rehearse } from './rehearse.js';
import { type Bench, median, NEEDS_DATA, printHeader, printRow } from './suite.js';

/** How often the forecast's range holds the labels that a run went on to need, looking each time the labels double. */
export async function checkForecasts({ data, seeds, only }: Bench): Promise<void> {
  if (!data) return console.log(NEEDS_DATA);
  printHeader('Depth', 'Forecasts', 'Held', 'Too low', 'Too high', 'Median high ÷ low', 'Shown', 'Of those, held');
  for (const depth of [1, 2].filter((d) => only.test(`depth ${d}`))) {
    const looks: { low: number; high: number; needed: number }[] = [];
    for (const name of REAL_TABLES) {
      const table = await readTable(join(data, 'tables', `${name}.csv`));
      for (let seed = 1; seed <= seeds; seed++) {
        const seen: { labels: number; forecast: [number, number] }[] = [];
        const result = await rehearse(table, { depth, seed }, ({ labels, forecast }) => {
          if (forecast && labels >= 2 * (seen.at(-1)?.labels ?? 0)) seen.push({ labels, forecast });
        });
        for (const { labels, forecast } of seen)
          looks.push({ low: forecast[0], high: forecast[1], needed: result.labels - labels });
      }
    }
    const tooLow = looks.filter(({ high, needed }) => needed > high).length;
    const tooHigh = looks.filter(({ low, needed }) => needed < low).length;
    const width = median(looks.map(({ low, high }) => high / Math.max(1, low)));
    const shown = looks.filter(({ low, high }) => high <= 4 * low);
    const held = shown.filter(({ low, high, needed }) => low <= needed && needed <= high).length;
    printRow(
      depth,
      looks.length,
      looks.length - tooLow - tooHigh,
      tooLow,
      tooHigh,
      width.toFixed(0),
      shown.length,
      held,
    );
  }
}
