import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/database.js';
import { learn } from '../../src/index.js';
import { workspace } from './cli.js';
import { dialectContract } from './dialect-contract.js';
import { unreliableLine } from './servers.js';

/** What the engines behind a network must do too. `secureUrl` takes TLS and this password. */
export function serverContract({ location, dialect, query, secureUrl, certificate, password }) {
  dialectContract(dialect, { query }, { models: 16 });

  it.each([
    ['gets over a dropped connection', false],
    ['keeps every answer when the server stays away', true],
  ])('%s', async (_, isDown) => {
    const line = await unreliableLine(location);
    const retries = [];
    const onRetry = (retry) => {
      retries.push(retry);
      line.isDown = isDown;
    };
    const source = await openDatabase(line.url.href, { table: 'noisy', idColumn: 'id', retries: 1, onRetry });
    onTestFinished(() => source.close());
    let asked = 0;
    const oracle = ({ a }) => {
      if (++asked === 10) line.isDown = Boolean(line.cut());
      return a > 50;
    };
    const result = await learn(source, oracle, { seed: 1, depth: 1, ignore: ['label'] });
    expect([retries.length, result.stopped, result.answers.length]).toEqual([
      1,
      isDown ? 'failed' : 'certified',
      asked,
    ]);
  });

  it('takes TLS and a password, which it writes nowhere', async () => {
    const { start, dir } = workspace();
    const run = (secret, root) => {
      const url = new URL(`${secureUrl}?sslmode=verify-full${root ? `&sslrootcert=${root}` : ''}`);
      url.password = secret;
      const flags = [
        '--label-column',
        'label',
        '--depth',
        '1',
        '--budget',
        '20',
        '--project',
        'p',
        '--out',
        'm.json',
        '--show-sql',
      ];
      return start(['learn', url.href, '--table', 'noisy', '--id-column', 'id', ...flags], { PGPASSWORD: '' }).done;
    };
    const [good, wrong, untrusted] = [
      await run(password, certificate),
      await run('wrong-secret', certificate),
      await run(password),
    ];
    expect([good.status, wrong.status, untrusted.status]).toEqual([0, 2, 2]);
    expect(untrusted.stderr).toMatch(/self.signed/);
    const files = ['m.json', 'p/project.sqlite'].map((name) => readFileSync(`${dir}/${name}`, 'latin1'));
    expect(JSON.stringify([good, wrong, untrusted, files])).not.toMatch(new RegExp(`${password}|wrong-secret`));
  });
}
