// One run in a process of its own, so that its memory can be measured.
import { learn } from 'asktree';
import { openDatabase } from 'asktree/database';

export interface Measurement {
  stopped: string;
  labels: number;
  scans: number;
  seconds: number;
  megabytes: number;
  /** Without what DuckDB holds in the same process. */
  ownMegabytes: number;
}

const [location, table] = process.argv.slice(2);
let scans = 0;
let ownBytes = 0;
const sampler = setInterval(() => {
  const { heapTotal, external } = process.memoryUsage();
  ownBytes = Math.max(ownBytes, heapTotal + external);
}, 20);
const onQuery = ({ sql, seconds }: { sql: string; seconds: number }): void => {
  scans++;
  if (process.env.ASKTREE_DEBUG) console.error(seconds.toFixed(1), sql.length, sql.slice(0, 150));
};
const database = await openDatabase(location, { table, idColumn: 'id', onQuery });
const { stopped, labels } = await learn(database, { labelColumn: 'label' }, { seed: 1 });
await database.close();
clearInterval(sampler);
const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
const measurement: Measurement = {
  stopped,
  labels,
  scans,
  seconds: performance.now() / 1000,
  megabytes,
  ownMegabytes: ownBytes / 1e6,
};
console.log(JSON.stringify(measurement));
