import {
  chmodSync,
  cpSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { describe, expect, it } from 'vitest';
import { checkWritable, writeOutput } from '../../src/cli/output.js';
import { readText } from '../../src/node/files.js';
import { workspace } from '../support/cli.js';

describe('no output replaces', () => {
  it.each([
    ['a symbolic link', (dir) => symlinkSync('t.csv', `${dir}/out`), 'out'],
    ['a hard link', (dir) => linkSync(`${dir}/t.csv`, `${dir}/out`), 'out'],
    ['a link to its folder', (dir) => symlinkSync('.', `${dir}/here`), 'here/t.csv'],
  ])('an input behind %s', (_, link, out) => {
    const { dir } = workspace({ 't.csv': 'a\n1\n' });
    link(dir);
    expect(() => checkWritable(`${dir}/${out}`, [undefined, `${dir}/t.csv`])).toThrow('it is also an input');
  });

  it('a file that was read, though no command named it', async () => {
    const { dir, read } = workspace({ rule: 'kept' });
    await readText(`${dir}/rule`);
    expect(() => writeOutput(`${dir}/rule`, 'lost')).toThrow('it is also an input');
    expect(read('rule')).toBe('kept');
  });

  it('a part of a folder of Parquet files', () => {
    const { dir } = workspace({ part0: 'PAR1', 'model.json': '{}' });
    expect(() => checkWritable(`${dir}/part0`, [dir])).toThrow('it is part of the table');
    expect(() => checkWritable(`${dir}/model.json`, [dir])).not.toThrow();
  });

  it("a project's own files", async () => {
    const { dir, run } = workspace();
    cpSync('test/fixtures/project-1', `${dir}/p`, { recursive: true });
    symlinkSync('p/project.sqlite-wal', `${dir}/link`);
    for (const out of ['p/lock', 'link'])
      expect(() => checkWritable(`${dir}/${out}`, [])).toThrow("a project's own file");
    expect(() => checkWritable(`${dir}/p/model.json`, [`${dir}/p`])).not.toThrow();
    expect((await run('status', 'p', '--answers', 'p/project.sqlite')).status).toBe(2);
    // The last column is newer than the fixture.
    expect((await run('status', 'p', '--answers', '-')).stdout.replace(/,[^,\r\n]*$/gm, '')).toBe(
      readFileSync('test/fixtures/project-1-answers.csv', 'utf8'),
    );
  });

  it.each([
    ['"$@" < t.csv', ['fit', '-', '--label-column', 'verdict', '--out', 't.csv']],
    ['"$@" >> t.csv', ['predict', 'm.json', 't.csv']],
  ])('an input through %s', async (script, args) => {
    const csv = readFileSync('test/fixtures/mail.csv', 'utf8');
    const { start, read } = workspace({ 't.csv': csv, 'm.json': readFileSync('test/fixtures/model-1.json') });
    expect((await start(args, {}, ['sh', '-c', script, 'sh']).done).stderr).toContain('it is also an input');
    expect(read('t.csv')).toBe(csv);
  });
});

it('a write that fails half-way leaves the old file, and nothing else', async () => {
  const { dir, start, read } = workspace({ 'm.json': readFileSync('test/fixtures/model-1.json'), 'rule.py': 'good' });
  const limited = ['sh', '-c', 'trap "" XFSZ; ulimit -f 1; exec "$@"', 'sh'];
  const { status, stderr } = await start(['export', 'm.json', '--format', 'python', '--out', 'rule.py'], {}, limited)
    .done;
  expect([status, read('rule.py'), readdirSync(dir)]).toEqual([1, 'good', ['m.json', 'rule.py']]);
  expect(stderr).toContain('file too large');
});

it('writing keeps a link and the permissions of its file', () => {
  const { dir, read, write } = workspace();
  mkdirSync(`${dir}/store`);
  write('store/model', 'old');
  chmodSync(`${dir}/store/model`, 0o600);
  symlinkSync('store/model', `${dir}/latest`);
  writeOutput(`${dir}/latest`, 'new');
  expect([
    read('store/model'),
    lstatSync(`${dir}/latest`).isSymbolicLink(),
    statSync(`${dir}/latest`).mode & 0o777,
  ]).toEqual(['new', true, 0o600]);
});
