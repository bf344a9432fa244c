// The built package, bundled as a user's page would bundle it, must give in Chromium just what it gives in Node.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { isBuiltin } from 'node:module';
import { resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { build } from 'vite';
import { afterAll, expect, it } from 'vitest';
import { toCsv } from '../support/cli.js';
import { gridRows } from '../support/random.js';

const ENTRY_POINTS = { asktree: 'index', exporting: 'export', published: 'published', probing: 'probe' };
const entryFiles = Object.entries(ENTRY_POINTS).map(([name, file]) => [name, resolve(`dist/${file}.js`)]);

const nodeImports = [];
const noteNodeImports = {
  name: 'note-node-imports',
  enforce: 'pre',
  resolveId(name, importer) {
    if (isBuiltin(name) && !importer.includes('node_modules')) nodeImports.push(`${name} in ${importer}`);
  },
};
const [{ output }] = await build({
  configFile: false,
  logLevel: 'silent',
  plugins: [noteNodeImports],
  build: {
    write: false,
    minify: false,
    lib: { entry: Object.fromEntries(entryFiles), formats: ['es'] },
  },
});

const rows = gridRows(10, 0.05);
const server = createServer(async (request, response) => {
  if (request.url === '/oracle') {
    const { id } = JSON.parse((await request.toArray()).join(''));
    return response.end(String(rows[id].label));
  }
  const script = output.find(({ fileName }) => request.url === `/${fileName}`);
  response.setHeader('Content-Type', script ? 'text/javascript' : 'text/html');
  response.end(script?.code ?? '<!doctype html><title>A page of your own</title>');
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
afterAll(async () => {
  await browser.close();
  server.close().closeAllConnections();
});
const page = await browser.newPage();
await page.goto(origin);

/** Runs a function of the entry points and of `input` in both places, and returns what they agree on. */
async function inBoth(use, input) {
  const loaded = await Promise.all(entryFiles.map(async ([name, file]) => [name, await import(file)]));
  const inNode = JSON.stringify(await use(Object.fromEntries(loaded), input));
  const imports = Object.keys(ENTRY_POINTS).map((name) => `${name}: await import('/${name}.js')`);
  const inBrowser = await page.evaluate(
    `(async () => JSON.stringify(await (${use})({ ${imports} }, ${JSON.stringify(input)})))()`,
  );
  // Engines may round a logarithm differently.
  const rounded = (_, x) => (typeof x === 'number' ? Number(x.toPrecision(10)) : x);
  expect(JSON.parse(inBrowser, rounded)).toEqual(JSON.parse(inNode, rounded));
  return JSON.parse(inBrowser);
}

it('imports no module of Node', () => expect(nodeImports).toEqual([]));

it('learns from a CSV text, predicts and exports', async () => {
  const { stopped, labels, wrong, sql } = await inBoth(
    async ({ asktree, exporting }, { csv, rows }) => {
      const table = await asktree.tableFromCsv(csv);
      const result = await asktree.learn(table, { labelColumn: 'label' }, { epsilon: 0.5, seed: 1 });
      const model = asktree.parseModel(JSON.stringify(result.model));
      const wrong = asktree.predict(model, rows).filter((label, id) => label !== rows[id].label).length;
      return { ...result, wrong, sql: exporting.exportModel(model, { format: 'sql', dialect: 'postgresql' }) };
    },
    { csv: toCsv(rows), rows },
  );
  expect(stopped).toBe('certified');
  expect(labels).toBeLessThan(rows.length);
  expect(wrong).toBeLessThan(0.09 * rows.length);
  expect(sql).toMatch(/"a".* <= 4/);
});

it('asks an oracle over HTTP', async () => {
  const { answers } = await inBoth(
    ({ asktree }, { rows, url }) =>
      asktree.learn(rows, asktree.httpOracle(url), { ignore: ['label'], budget: 40, seed: 1 }),
    { rows, url: `${origin}/oracle` },
  );
  expect(answers).toHaveLength(40);
  expect(answers.filter(({ id, label }) => label !== rows[id].label)).toEqual([]);
});

it('fits at depth 3, where Node would use threads', async () => {
  const { optimal } = await inBoth(async ({ asktree }, rows) => {
    const { tree, mistakes, optimal } = await asktree.fit(rows, { labelColumn: 'label', depth: 3, threads: 2 });
    return { tree, mistakes, optimal };
  }, rows);
  expect(optimal).toBe(true);
});

it('learns from a table for which Node would start a thread', async () => {
  const { stopped, tree } = await inBoth(({ asktree }) => {
    const table = asktree.tableFromColumns({ x: Float64Array.from({ length: 100_000 }, (_, x) => x) });
    return asktree.learn(table, ({ x }) => x > 31_415, { depth: 1, seed: 1 });
  });
  expect([stopped, tree.value]).toEqual(['certified', 31_415]);
});

it('explains a black box', async () => {
  const rule = await inBoth(async ({ probing }) => {
    const inputs = { lto: [0, 1], debug: [0, 1], jobs: { min: 1, max: 1000 } };
    const { model } = await probing.probe(inputs, ({ lto, jobs }) => lto === 1 && jobs > 640, { seed: 1 });
    return probing.formatRule(model);
  });
  expect(rule).toContain('jobs > 640');
});
