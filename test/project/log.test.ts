import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { EventLog } from '../../src/project/log.js';
import { workspace } from '../support/cli.js';

const kind = { name: 'learn', event: z.object({ text: z.string() }) };
const folderIn = () => join(workspace().dir, 'a', 'p');

describe('the event log', () => {
  it('gives back its events and notes, also to a reader beside the writer', async () => {
    const folder = folderIn();
    const log = await EventLog.open(folder, kind);
    log.append([{ text: 'a\0\ud800\'"' }, { text: 'b' }]);
    log.setNote('n', [1]);
    log.setNote('n', [2]);
    const reader = await EventLog.read(folder, kind);
    expect([reader.events, reader.note('n'), reader.note('m')]).toEqual([log.events, [2], undefined]);
    reader.close();
    log.close();
    const again = await EventLog.open(folder, kind);
    expect(again.append([{ text: 'c' }])).toMatchObject([{ text: 'c', seq: 3 }]);
    again.discard();
    expect(existsSync(folder)).toBe(false);
  });

  it('is one file at rest', async () => {
    const folder = folderIn();
    const log = await EventLog.open(folder, kind);
    log.append([{ text: 'a' }]);
    log.close();
    expect(readdirSync(folder).sort()).toEqual(['lock', 'project.sqlite']);
    expect(() => log.append([{ text: 'b' }])).toThrow('closed');
  });

  it('lets one writer in at a time', async () => {
    const folder = folderIn();
    const log = await EventLog.open(folder, kind);
    await expect(EventLog.open(folder, kind)).rejects.toThrow('in use by another asktree');
    const other = `import { EventLog } from './dist/project/log.js';
      await EventLog.open(process.argv[1], {}).catch((error) => console.log(error.message))`;
    expect(String(execFileSync(process.execPath, ['--input-type=module', '-e', other, folder]))).toContain('in use');
    log.close();
    (await EventLog.open(folder, kind)).close();
  });

  it('adds all of a group or none', async () => {
    const log = await EventLog.open(undefined, kind);
    expect(() => log.append([{ text: 'a' }, { text: 1n }])).toThrow('Cannot write');
    expect(log.append([{ text: 'b' }])).toMatchObject([{ seq: 1 }]);
  });

  it.each([
    ['PRAGMA user_version = 99', 'Upgrade it'],
    ["UPDATE project SET kind = 'probe'", 'made by "asktree probe"'],
    ['DELETE FROM events WHERE seq = 1', 'damaged at event 1'],
    ["UPDATE events SET body = '{}' WHERE seq = 2", 'damaged at event 2'],
  ])('is refused after %s', async (sql, message) => {
    const folder = folderIn();
    const log = await EventLog.open(folder, kind);
    log.append([{ text: 'a' }, { text: 'b' }]);
    log.close();
    new Database(join(folder, 'project.sqlite')).exec(sql);
    await expect(EventLog.open(folder, kind)).rejects.toThrow(message);
  });
});
