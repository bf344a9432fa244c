import { spawn } from 'node:child_process';
import { expect, it, vi } from 'vitest';

vi.mock('node:child_process', { spy: true });

it('on Windows a command shares no stream with the console, and its logs still show', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const { Shell } = await import('../../src/node/shell.js');
  platform.mockRestore();
  const write = vi.spyOn(process.stderr, 'write').mockImplementation(() => true);
  await (await Shell.start('echo a log >&2')).ended;
  // libuv gives a hidden console of its own only to a child that inherits no stream.
  expect(vi.mocked(spawn).mock.calls[0][1]).toMatchObject({ windowsHide: true, stdio: ['pipe', 'pipe', 'pipe'] });
  expect(write.mock.calls.join()).toBe('a log\n');
});
