import { expect, it, onTestFinished, vi } from 'vitest';
import { toSource } from '../../src/source/source.js';
import { tableFromColumns } from '../../src/table/columns.js';

it('hashes a table once, however many sources and runs ask', async () => {
  const digest = vi.spyOn(crypto.subtle, 'digest');
  onTestFinished(() => digest.mockRestore());
  const table = tableFromColumns({ x: [1, 2, 3] });
  const first = await toSource(table).fingerprint();
  const calls = digest.mock.calls.length;
  expect(await toSource(table).fingerprint()).toBe(first);
  expect([calls > 0, digest.mock.calls.length]).toEqual([true, calls]);
  expect(await toSource(tableFromColumns({ x: [1, 2, 4] })).fingerprint()).not.toBe(first);
});
