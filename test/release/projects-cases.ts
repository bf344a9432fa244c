// How each project of release 1 is taken to its end. The same steps ran against that release's build to record the
// ends, so they may not change. The projects name /example/orders.csv as their table, so each is shown where it is now.
import { serving, toCsv } from '../support/cli.js';
import { BUILD_INPUTS, buildFails, orders } from './tables.js';

const ORDERS = orders({ rows: 1200, flips: 30 });
const TABLE = ORDERS.map(({ label: _, ...row }) => row);
/** What every oracle and labeller says of each row. */
const LABELS = ORDERS.map(({ label }, id) => (id % 41 === 0 ? null : label));

/** A command for `--oracle`, which adds each question to asked.jsonl. */
const oracleScript = (labelOf) => `
  import { appendFileSync } from 'node:fs';
  import { createInterface } from 'node:readline';
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, row } = JSON.parse(line);
    appendFileSync('asked.jsonl', line + '\\n');
    console.log(JSON.stringify({ id, label: ${labelOf} }));
  }`;

const split = (column, op, value, yes, no) => ({ column, op, value, missing: 'yes', yes, no });
const [NO, YES] = [{ prediction: 0 }, { prediction: 1 }];
const continental = ({ amount, ...row }) =>
  [amount === null ? 'unknown' : String(amount).replace('.', ','), ...Object.values(row)].join(';');

/** What lies beside the project `p`. */
export const FILES = {
  'orders.csv': toCsv(TABLE),
  'orders-eu.csv': `${[Object.keys(TABLE[0]).join(';'), ...TABLE.map(continental)].join('\r\n')}\r\n`,
  'known.csv': toCsv([1, 2, 3, 5, 8, 13, 21, 34].map((id) => ({ id, label: LABELS[id] }))),
  'rule.json': JSON.stringify(split('region', '=', 'south', YES, split('amount', '<=', 380, NO, YES))),
  'inputs.json': JSON.stringify(BUILD_INPUTS),
  'oracle.mjs': oracleScript(`${JSON.stringify(LABELS)}[id]`),
  'box.mjs': oracleScript(`(${buildFails})(row)`),
};

const words = (text) => text.trim().split(/\s+/);
const oracle = (script) => ['--oracle', `"${process.execPath}" ${script}`, '--concurrency', '1'];
const SAVING = words('--project p --out model.json --json');

export const LEARN = [
  ...words('learn orders.csv --weight-column weight --known known.csv --tolerance 0.06 --budget 500'),
  ...oracle('oracle.mjs'),
];
export const AUDIT = [...words('audit orders.csv --rule rule.json --ignore weight'), ...oracle('oracle.mjs')];
export const PROBE = [...words('probe inputs.json --epsilon 0.03'), ...oracle('box.mjs')];

/** Runs a command that must succeed. */
export async function succeed({ run }, ...args) {
  const done = await run(...args);
  if (done.status !== 0) throw new Error(`asktree ${args[0]} exited with ${done.status}: ${done.stderr}`);
  return done;
}

/** A batch from `next`, with its labels filled in by the names that the project has for them. */
export function filledIn(batch) {
  const [header, ...lines] = batch.trimEnd().split(/\r?\n/);
  const [id, label] = ['id', 'label'].map((name) => header.replace('\uFEFF', '').split(',').indexOf(name));
  const filled = lines.map((line) => {
    const cells = line.split(',');
    return cells.with(label, ['safe', 'risky'][LABELS[cells[id]]] ?? 'skip').join(',');
  });
  return `${[header, ...filled].join('\r\n')}\r\n`;
}

/** Answers rows through the HTTP API, up to `limit` of them. */
export async function labelAs(by, { call }, limit = Infinity) {
  let turn = await call('next', { by, wait: true });
  for (let given = 0; given < limit && !turn.done; ) {
    if (turn.error) throw new Error(turn.error);
    const { card } = turn;
    turn = await (card
      ? call('answer', { by, id: card.id, label: LABELS[card.id] })
      : call('next', { by, wait: true }));
    if (card) given++;
  }
}

/** Each takes the project `p` of a workspace to its end, and leaves model.json there. */
export const GO_ON = {
  program: (space) => succeed(space, ...LEARN, ...SAVING),
  audit: (space) => succeed(space, ...AUDIT, ...SAVING),
  probe: (space) => succeed(space, ...PROBE, ...SAVING),

  async people(space) {
    const server = await serving(space, ['label', 'orders.csv', '--port', '0', ...SAVING]);
    await labelAs('labeller-2', server);
    await server.stop();
  },

  /** Starts from batch.csv, which the release handed out. */
  async spreadsheet(space) {
    for (let batch = space.read('batch.csv'); batch !== ''; ) {
      space.write('filled.csv', filledIn(batch));
      await succeed(space, ...words('answer filled.csv --project p --by labeller-1'));
      batch = (await succeed(space, ...words('next orders-eu.csv --project p --by labeller-1 --count 100'))).stdout;
    }
    await succeed(space, ...words('status p --out model.json'));
  },
};
