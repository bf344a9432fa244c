import { existsSync, readdirSync, readlinkSync, statfsSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { z } from 'zod';
import { EventLog } from '../../src/project/log.js';
import { workspace } from '../support/cli.js';

vi.mock('node:fs', async (original) => ({ ...(await original()), statfsSync: vi.fn(() => ({ type: 0xef53 })) }));

const kind = { name: 'learn', event: z.object({ text: z.string() }) };
const onLinux = it.runIf(process.platform === 'linux');

onLinux.each([
  ['ext4', 0xef53, true],
  ['NFS', 0x6969, false],
  ['SMB', 0xfe534d42, false],
  ['FUSE', 0x65735546, false],
])('a project on %s (type %i) has a write-ahead log: %s', async (_, type, hasWal) => {
  vi.mocked(statfsSync).mockReturnValueOnce({ type });
  const { dir } = workspace();
  const log = await EventLog.open(dir, kind);
  log.append([{ text: 'a' }]);
  expect(existsSync(`${dir}/project.sqlite-wal`)).toBe(hasWal);
  expect(await EventLog.eventsIn(dir, kind)).toEqual(log.events);
  log.append([{ text: 'b' }]);
  log.close();
  expect((await EventLog.eventsIn(dir, kind)).length).toBe(2);
});

it('every commit is synced past the cache of the drive', async () => {
  const log = await EventLog.open(workspace().dir, kind);
  const setting = (name) => log.database.prepare(`PRAGMA ${name}`).pluck().all()[0];
  expect([setting('fullfsync'), setting('file.synchronous')]).toEqual([1, 3]);
  log.close();
});

onLinux('a closed project has no file open, which Windows would refuse to move', async () => {
  const { dir } = workspace();
  const openFiles = () =>
    readdirSync('/proc/self/fd')
      .map((fd) => `/proc/self/fd/${fd}`)
      .filter((link) => existsSync(link) && readlinkSync(link).startsWith(dir));
  const log = await EventLog.open(dir, kind);
  log.append([{ text: 'a' }]);
  await EventLog.eventsIn(dir, kind);
  expect(openFiles()).not.toEqual([]);
  log.close();
  await expect(EventLog.open(dir, { ...kind, name: 'probe' })).rejects.toThrow('was made by');
  expect(openFiles()).toEqual([]);
});
