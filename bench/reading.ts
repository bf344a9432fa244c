import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { fit, predict } from 'asktree';
import { uniformSource } from './generate.js';
import { measureCli } from './run-cli.js';
import { type Bench, median, printHeader, printRow, timed } from './suite.js';

const COLUMNS = Array.from({ length: 10 }, (_, i) => `x${i}`);

/** `inspect` and `predict` on ten columns of numbers, each from the start of its process, and `predict` in the library. */
export async function timeReading({ scratch, only }: Bench): Promise<void> {
  const uniform = uniformSource(1);
  const columnsOf = (rows: number): Record<string, Float64Array> =>
    Object.fromEntries(COLUMNS.map((name) => [name, new Float64Array(rows).map(() => 100 * uniform())]));
  const train = columnsOf(2000);
  const label = train.x0.map((x, i) => Number(x < 45 ? train.x1[i] > 30 : train.x2[i] < 60));
  const { model } = await fit({ ...train, label }, { labelColumn: 'label' });
  const modelPath = join(scratch, 'model.json');
  writeFileSync(modelPath, JSON.stringify(model));
  const duckdb = await (await DuckDBInstance.create()).connect();
  const values = COLUMNS.map((name, i) => `CAST(hash(i, ${i}) % 1000000 AS DOUBLE) / 10000 AS ${name}`);
  printHeader('Command', 'Format', 'Rows', 'Seconds', 'CPU seconds', 'MB');
  for (const format of ['csv', 'parquet']) {
    for (const rows of [1e6, 3e6, 1e7].filter((rows) => only.test(`${format} ${rows / 1e6}M`))) {
      const path = join(scratch, `table.${format}`);
      await duckdb.run(`COPY (SELECT ${values} FROM range(${rows}) AS numbers(i)) TO '${path}'`);
      for (const args of [['inspect'], ['predict', modelPath]]) {
        const { seconds, cpuSeconds, megabytes } = measureCli([...args, path], 'ignore');
        printRow(args[0], format, rows, seconds.toFixed(1), cpuSeconds.toFixed(1), Math.ceil(megabytes));
      }
    }
  }
  const columns = columnsOf(5e6);
  const times: number[] = [];
  for (let i = 0; i < 5; i++) times.push((await timed(() => predict(model, columns))).seconds);
  console.log(`\nThe library predicts ${(5 / median(times)).toFixed(0)} million rows a second from typed columns.`);
}
