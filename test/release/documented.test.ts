// What the user docs of the latest release show must still exist. documented.json lists that, and nothing else.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { workspace } from '../support/cli.js';

/** A command has the flags that an example gives it. `otherFlags` are those that the docs show only by themselves. */
const { commands, otherFlags, exports } = JSON.parse(readFileSync('test/release/documented.json', 'utf8'));

const lacking = (wanted, present) => wanted.split(' ').filter((name) => name && !present.includes(name));

/** What a module prints as JSON. It imports the built package, as a user's would. */
async function printedBy(script) {
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', script]);
  return JSON.parse(stdout);
}

it('the commands and their flags', async () => {
  const names = Object.keys(commands);
  const help = (await workspace().run('--help')).stdout;
  expect(lacking(names.join(' '), help.match(/(?<=^ {2})\w+/gm))).toEqual([]);
  // One process for all, as starting it takes longest.
  const flags = await printedBy(`import { Command } from 'commander';
    import { addVerboseFlag } from './dist/cli/output.js';
    const flags = {};
    for (const name of ${JSON.stringify(names)}) {
      const command = new Command(name);
      (await import('./dist/cli/' + name + '.js')).define(command);
      flags[name] = addVerboseFlag(command).options.map(({ long }) => long);
    }
    console.log(JSON.stringify(flags));`);
  expect(names.flatMap((name) => lacking(commands[name], flags[name]).map((flag) => `${name} ${flag}`))).toEqual([]);
  expect(lacking(otherFlags, Object.values(flags).flat())).toEqual([]);
});

it("the library's exports", async () => {
  const entries = Object.keys(exports);
  const present =
    await printedBy(`const modules = await Promise.all(${JSON.stringify(entries)}.map((entry) => import(entry)));
    console.log(JSON.stringify(modules.map(Object.keys)));`);
  expect(entries.flatMap((entry, i) => lacking(exports[entry], present[i]))).toEqual([]);
});
