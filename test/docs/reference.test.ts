// Writes docs/reference.md from the code. Renew it with `npx vitest run test/docs/reference.test.ts --update`.

import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, it } from 'vitest';
import { flagOf } from '../../src/base/flags.js';
import { COMMANDS } from '../../src/cli/help.js';
import { addVerboseFlag } from '../../src/cli/output.js';
import { GOALS } from '../../src/goals/index.js';
import { DETAILS, RESULT } from '../../src/run/statement.js';

const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`).join('');
const withFlags = (text) => text.replace(/--[a-z][a-z-]*/g, '`$&`');

/** For help's headings. */
const SECTIONS = [
  ['Oracles', /answers come|llm|Asking/],
  ['The project, and labels that you have', /project|Labels that/],
  ['The table', /the table:|database/],
  ['The guide', /guide/],
  ['The rule, and when to stop', /trees|stop|methods|Promises/],
  ['Output', /Output/],
];

/** A flag stands once, under the first command that has it. */
async function flagLists() {
  const groups = new Map();
  const seen = new Set();
  const first = ['learn', 'label', 'fill', 'estimate', 'check'];
  for (const name of new Set([...first, ...Object.keys(COMMANDS)])) {
    const command = new Command(name);
    (await import(`../../src/cli/${name}.ts`)).define(command);
    const options = addVerboseFlag(command).options.filter(({ hidden, long }) => !hidden && !seen.has(long));
    for (const { long, flags, description, helpGroupHeading } of options) {
      const heading =
        name === 'learn' ? SECTIONS.find(([, test]) => test.test(helpGroupHeading))[0] : `Also for ${name}`;
      const text = withFlags(description.replace(' (repeatable)', ''));
      groups.set(heading, [...(groups.get(heading) ?? []), `- \`${flags}\`: ${text}\n`]);
      seen.add(long);
    }
  }
  return [...groups].map(([heading, rows]) => `### ${withFlags(heading)}\n\n${rows.join('')}`);
}

function goalTable() {
  const names = { classes: 'many classes', database: 'a database', audit: 'a rule' };
  const rows = GOALS.toReversed().map(({ name, takes }) => [
    name,
    [...new Set(takes)].map((own) => names[own] ?? `\`${flagOf(own)}\``).join(', '),
  ]);
  return table(['Goal', 'Takes'], rows);
}

const SOURCE = ['statement', 'promise'].map((name) => readFileSync(`src/run/${name}.ts`, 'utf8')).join('');
/** The schemas behind each object of a result. */
const OBJECTS = {
  'A result': ['RESULT', 'PROGRESS', 'STATEMENT', 'DETAILS'],
  '`certificate`': ['RATES', 'CERTIFICATE'],
  '`estimate`': ['ESTIMATE'],
  '`audit`': ['FINDING'],
  '`promise`, its `ladder` and its `reach`': ['PROMISE', 'RUNG', 'REACH'],
  'Of `check`, and its `drift`': ['COMPARISON', 'DRIFT'],
  '`shares` and `groups`': ['SHARE', 'GROUP'],
};

/** Each with its comment. A field without one goes with the field before it. */
function fieldsOf(schema) {
  const [, body] = new RegExp(`const ${schema} = [\\w.]+\\(\\{\\n(.*?)\\n\\}\\);`, 's').exec(SOURCE);
  const rows = [];
  for (const [, comment, name] of body.matchAll(/^(?: {2}\/\*\*((?:(?!\*\/).)*)\*\/\n)? {2}(\w+):/gms)) {
    if (comment || rows.length === 0) rows.push([[], comment?.replace(/\s*\n +\*?/g, '').trim() ?? '']);
    rows.at(-1)[0].push(name);
  }
  return rows;
}

it('finds every field of a result', () => {
  const found = OBJECTS['A result'].flatMap(fieldsOf).flatMap(([names]) => names);
  expect(found.sort()).toEqual(Object.keys({ ...RESULT.shape, ...DETAILS.shape }).sort());
});

it('the reference has the flags, refusals and fields that the code has', async () => {
  const fields = Object.entries(OBJECTS).map(([heading, schemas]) => {
    const rows = schemas
      .flatMap(fieldsOf)
      .map(([names, text]) => [names.map((name) => `\`${name}\``).join(', '), text]);
    return `### ${heading}\n\n${table(['Field', 'Holds'], rows)}`;
  });
  const page = [
    '# Reference\n\nGenerated from the code. The library has each flag in camel case, and Python in snake case.\n',
    "## Flags\n\n`learn`'s come first, and other commands share most of them. `asktree COMMAND --help` lists a command's own.\n",
    ...(await flagLists()),
    `## What each goal takes\n\nThe flags choose a run's goal. Of those below, any that it does not take is refused before the first question.\n\n${goalTable()}`,
    '## Fields\n\n`--json` prints these, with the `tree` as in [the model](files.md#the-model). An interval is `[low, high]`.\n',
    ...fields,
  ];
  await expect(page.join('\n')).toMatchFileSnapshot('../../docs/reference.md');
});
