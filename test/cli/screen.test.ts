import { describe, expect, it } from 'vitest';
import { flagOf } from '../../src/base/flags.js';
import { COMMANDS } from '../../src/cli/help.js';
import { LEARNER_OPTIONS } from '../../src/run/options.js';
import { describeForecast } from '../../src/words/advice.js';
import { toCsv, workspace } from '../support/cli.js';
import { gridRows } from '../support/random.js';

const FILES = { 't.csv': toCsv(gridRows(14, 0.1).map((row, i) => ({ ...row, same: 1, guess: i % 2 }))) };
const RUN = ['t.csv', '--label-column', 'label', '--seed', '1'];

describe('a result', () => {
  it('fits one screen, has each rate once and one next step, and --verbose has the rest', async () => {
    const { run } = workspace(FILES);
    const { stdout, stderr } = await run('learn', ...RUN, '--budget', '120');
    expect(stdout.split('\n').length).toBeLessThanOrEqual(24);
    expect(stdout).toMatch(/^Verdict: .*predict 1.*95% confidence.*not future rows.*\nNext: [^\n]*\n$/s);
    for (const rate of [/error rate/gi, /precision/gi, /recall/gi]) expect(stdout.match(rate)).toHaveLength(1);
    expect(stderr).toMatch(/same .*not split on/);
    expect(stderr).not.toMatch(/^ {2}a /m);

    const whole = await run('learn', ...RUN, '--budget', '120', '--verbose');
    expect(whole.stdout).toMatch(/row \d+:.*on future rows.*Compared with all trees.*were checks/s);
    expect(whole.stderr).toMatch(/^ {2}a /m);
  });

  it('keeps what its figures would mislead without', async () => {
    const { run } = workspace(FILES);
    const { stdout } = await run('learn', ...RUN, '--depth', '1', '--epsilon', '3', '--false-negative-cost', '2');
    expect(stdout).toMatch(/Certified.*trees of depth 1 on.*a false negative 2/s);
    const mostlyOnes = workspace({ 't.csv': toCsv(gridRows(14, 0).map(({ a }) => ({ a, label: Number(a > 2) }))) });
    expect((await mostlyOnes.run('learn', ...RUN, '--budget', '150')).stdout).toContain(
      '"Always answer yes" is wrong on',
    );
  });
});

it('gives a forecast only within a factor of four', () => {
  expect(
    [
      [240, 5300],
      [240, 960],
      [0, 10],
      [951, 954],
    ].map(describeForecast),
  ).toEqual([undefined, '240 to 960', undefined, 'about 950']);
});

describe('a message names only flags that can be typed', () => {
  const expectTyped = (text) => {
    const names = Object.keys(LEARNER_OPTIONS).filter((name) => /[A-Z]/.test(name));
    expect(names.filter((name) => text.includes(name))).toEqual([]);
    expect(text).not.toMatch(/--(audit|check|fill|estimate-shares)(?![\w-])/);
  };

  it.each(['minRecall', 'minPrecision', 'leaves'])('in the refusal of %s in an audit', async (name) => {
    const flags = ['--rule-column', 'guess', flagOf(name), name === 'leaves' ? '8' : '0.9'];
    const { status, stderr } = await workspace(FILES).run('audit', ...RUN, ...flags);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`${flagOf(name)} must be left out for an audit`)]);
    expectTyped(stderr);
  });

  it('when a project starts another run', async () => {
    const { run } = workspace(FILES);
    const kept = [...RUN, '--project', 'p', '--budget', '10', '--new-run'];
    await run('learn', ...kept, '--min-recall', '0.9');
    const { stderr } = await run('audit', ...kept, '--rule-column', 'guess');
    expect(stderr).toMatch(/differs from.*--min-recall \(0.9, now none\).*the rule to audit/);
    expectTyped(stderr);
  });
});

it.each(Object.entries(COMMANDS))(
  '%s --help opens with an example, and with flags that it has',
  async (name, { example, common = '' }) => {
    const { stdout } = await workspace().run(name, '--help');
    const [opening, all] = stdout.split('Usage:');
    expect(opening).toMatch(new RegExp(`^Example:\n  asktree ${name} `));
    const flags = (text) => text.match(/--[a-z-]+/g) ?? [];
    expect(flags(all)).toEqual(expect.arrayContaining(flags(example)));
    expect(opening.match(/(?<=^ {2})--[a-z-]+/gm)?.sort() ?? []).toEqual(flags(common).sort());
  },
);
