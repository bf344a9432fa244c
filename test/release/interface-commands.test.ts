import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { workspace } from '../support/cli.js';
import { helpBreaks } from './help-text.js';

/** Flags come in sets, as many commands share them. */
const { commands, flagSets } = JSON.parse(readFileSync('test/fixtures/interface-1/commands.json', 'utf8'));

function releasedAs(command) {
  const { arguments: names, flagSets: sets } = commands[command];
  return { arguments: names, flags: Object.assign({}, ...sets.map((set) => flagSets[set])) };
}

test.each(Object.keys(commands))(
  '%s has the arguments, flags, choices and defaults of the release',
  async (command) => {
    const words = command.split(' ').slice(1);
    const { status, stdout } = await workspace().run(...words, '--help');
    expect(status).toBe(0);
    // An unknown command gets the program's own help.
    expect(stdout).toMatch(new RegExp(`^Usage: ${command} `));
    expect(helpBreaks(releasedAs(command), stdout)).toEqual([]);
  },
);

describe('the comparison', () => {
  const released = {
    arguments: ['<model>', '[table]'],
    flags: { '--vote': { value: true, choices: ['majority', 'any'], default: 'majority' }, '--json': {} },
  };
  const help = `Usage: asktree try [options] <model> [table]

Options:
  --vote <rule>  majority or any (default:
                 majority)
  --json         print JSON, with any --vote
`;

  test.each([
    [' [table]', '', '[table] is gone'],
    ['[table]', '<table>', '<table> is now required'],
    ['--vote', '--votes', '--vote is gone'],
    [' or any', '', '--vote lost any'],
    ['majority)', 'any)', '--vote does not default to majority'],
    ['--json', '--json <file>', '--json now needs a value'],
  ])('reports a change of "%s"', (from, to, report) => {
    expect(helpBreaks(released, help.replace(from, to))).toEqual([report]);
  });

  test('lets additions pass', () => {
    const grown = `${help.replace('[table]', '$& [more]').replace(' or', ', all or')}  --quiet        say less\n`;
    expect(helpBreaks(released, grown)).toEqual([]);
  });
});
