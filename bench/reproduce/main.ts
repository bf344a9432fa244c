import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { Argument, Command, InvalidArgumentError } from 'commander';
import Papa from 'papaparse';
import { adaptations } from './adaptations.js';
import { coin } from './coin.js';
import { constants } from './constants.js';
import { corrections } from './corrections.js';
import type { Experiment } from './experiment.js';
import { grids } from './grids.js';
import { growth } from './growth.js';
import { number, withBlock } from './page.js';
import { speed } from './speed.js';
import { stricter } from './stricter.js';
import { theta } from './theta.js';

/** `speed` comes first, so that its first run is the first of the process. */
const EXPERIMENTS: Record<string, Experiment> = {
  speed,
  grids,
  constants,
  stricter,
  theta,
  coin,
  adaptations,
  growth,
  corrections,
};
const DOCS = new URL('../../../docs/', import.meta.url);
const PAGE = new URL('paper.md', DOCS);

function parseFactor(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be a number above 0.');
}

function cpuSeconds(since?: NodeJS.CpuUsage): number {
  const { user, system } = process.cpuUsage(since);
  return Math.ceil((user + system) / 1e6);
}

const program = new Command('npm run reproduce --')
  .description('Rewrites the tables and plots of docs/paper.md.')
  .addArgument(new Argument('[experiments...]', 'all by default').choices(Object.keys(EXPERIMENTS)))
  .option('--runs <factor>', 'multiplies every number of runs', parseFactor, 1)
  .parse();
const { runs } = program.opts<{ runs: number }>();

mkdirSync(new URL('plots/', DOCS), { recursive: true });
for (const name of program.args.length > 0 ? program.args : Object.keys(EXPERIMENTS)) {
  console.log(`## ${name}\n`);
  const start = process.cpuUsage();
  const {
    markdown,
    data,
    svg,
    problems = [],
  } = await EXPERIMENTS[name]((usual) => Math.max(2, Math.round(usual * runs)));
  const plot = `plots/paper-${name}.svg`;
  if (svg) writeFileSync(new URL(plot, DOCS), svg);
  const figures = `plots/paper-${name}.csv`;
  const cells = data?.map((row) => row.map((cell) => (typeof cell === 'number' ? number(cell) : cell)));
  if (cells) writeFileSync(new URL(figures, DOCS), `${Papa.unparse(cells, { newline: '\n' })}\n`);
  const cost = `\`${name}\` took ${cpuSeconds(start)} s of CPU with Node ${process.version} on ${cpus()[0]?.model}.`;
  const parts = [svg && `![${name}](${plot})`, markdown, data && `[All figures](${figures})`].filter(Boolean);
  writeFileSync(PAGE, withBlock(readFileSync(PAGE, 'utf8'), name, parts.join('\n\n')));
  console.log(`${markdown}\n\n${cost}\n`);
  for (const problem of problems) console.error(`Not reproduced: ${problem}`);
  if (problems.length > 0) process.exitCode = 1;
}
console.log(`Wrote docs/paper.md, in ${cpuSeconds()} s of CPU.`);
