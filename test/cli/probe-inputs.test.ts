import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseInputs, parseMentions } from '../../src/cli/probe-json.js';
import { workspace } from '../support/cli.js';
import { range } from '../support/random.js';

const PROBE = ['probe', 'inputs.json', '--seed', '1'];

describe('a number', () => {
  it.each([
    ['[3.9, 3.10, 3.11]', ['3.9', '3.10', '3.11']],
    ['[3.1, 3.10, "pypy", null]', ['3.1', '3.10', 'pypy', null]],
    ['[0.9, 0.10]', ['0.9', '0.10']],
    ['[1, 12345678901234567890]', ['1', '12345678901234567890']],
    ['[0.50, 0.25, 1.00]', [0.5, 0.25, 1]],
    ['[1.0, 2.5, 1e-05, 100]', [1, 2.5, 1e-5, 100]],
    ['{"min": 0.10, "max": 2, "step": 0.10}', { min: 0.1, max: 2, step: 0.1 }],
  ])('in %s keeps its meaning', (values, expected) => {
    expect(parseInputs(`{"a": ${values}}`, 'f').inputs).toEqual({ a: expected });
  });

  it('in a hint means the text that its input has', () => {
    const inputs = { a: ['3.1', '3.10'], b: [1, 2] };
    expect(parseMentions('[{"a": 3.10, "b": 1.0}, {"a": [3.10], "b": {"min": 2}}]', 'f', inputs)).toEqual([
      { a: '3.10', b: 1 },
      { a: ['3.10'], b: { min: 2 } },
    ]);
  });

  it('reaches the command and the rule as it is written', async () => {
    const { run } = workspace({ 'inputs.json': '{"python": [3.9, 3.10, 3.11], "api": [1.0, 2.0]}' });
    const bad = ['--bad', '{"python": 3.10, "api": 2.0}'];
    const { stdout, stderr } = await run(...PROBE, '--run', '[ $python/$api != 3.10/2.0 ]', ...bad);
    expect(stdout).toMatch(/^fails when python = "?3\.10"? and api = 2\n/);
    expect(stderr).toContain('The values of "python" are taken as text');
  });
});

it.each([
  ['{"a": [0, 1],\n"\\u0061": [2, 3]}', 'f has the key "a" a second time, on line 2'],
  ['{"a": {"min": 1, "max": 9, "min": 2}}', 'the key "min" a second time'],
  [`{"a": ${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 'nested too deeply'],
])('refuses bad inputs (%#)', (text, message) => {
  expect(() => parseInputs(text, 'f')).toThrow(message);
});

describe('a run that did not happen', () => {
  const many = Object.fromEntries(range(9000).map((i) => [`${'long_name_'.repeat(20)}${i}`, [0, 1]]));

  it.each([
    ['too large an environment', many, 'true', 1, /on run 1: it could not be started.*E2BIG.*--oracle-each/],
    ['a value with a NUL', { a: ['x\0', 'y\0'] }, 'true', 1, /on run 1: no variable can hold the NUL in "a"/],
    ['a command that cannot be parsed', { a: [0, 1] }, 'if [ $a = 1 ]; then', 2, /cannot read the command/],
    ['a box that skips everything', { a: [0, 1] }, 'exit 125', 1, /in a row could not be run/],
  ])('gives no rule: %s', async (_, inputs, command, status, message) => {
    const { run, dir } = workspace({ 'inputs.json': JSON.stringify(inputs) });
    const done = await run(...PROBE, '--run', command, '--epsilon', '0.2', '--out', 'm.json');
    expect(done).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
    expect(existsSync(`${dir}/m.json`)).toBe(false);
  });
});

it('a box that fails every other time is sent to --vote any, whose certificate says what it means', {
  tags: 'long',
}, async () => {
  const { run } = workspace({ 'inputs.json': '{"a": [0, 1], "b": [0, 1], "c": ["x", "y", "z"]}' });
  const box = 'f=seen$b$c; [ $a = 0 ] || if [ -e $f ]; then rm $f; exit $b; else : > $f; exit $((1 - b)); fi';
  const args = [...PROBE, '--run', box, '--exclude', '{"c": "z"}', '--epsilon', '0.2'];
  expect((await run(...args)).stdout).toMatch(/No certificate[\s\S]*use --vote any --repeat 10/);
  const { stdout } = await run(...args, '--vote', 'any', '--repeat', '3', '--out', 'm.json');
  expect(stdout).toMatch(/^fails when a\n[\s\S]*Certified.*fails within 3 new runs[\s\S]*c: "z" \(1 of its 3 values\)/);
  expect((await run('report', 'm.json')).stdout).toContain('fails within 3 new runs');
});
