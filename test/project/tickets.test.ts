import { expect, it } from 'vitest';
import { Dispatcher } from '../../src/project/dispatcher.js';
import { Project } from '../../src/project/project.js';
import { MemorySource } from '../../src/source/source.js';
import { toTable } from '../../src/table/objects.js';
import { workspace } from '../support/cli.js';
import { range } from '../support/random.js';

const XS = range(200);

/** Opens the project in a folder for as long as `use` runs, and gives it a first card. */
async function labelling(folder, xs, use) {
  const source = new MemorySource(toTable({ x: xs }));
  const project = await Project.open(folder, source, { options: { depth: 1, seed: 1 }, tableChanged: true });
  const dispatcher = new Dispatcher(project, { inBackground: false });
  try {
    await dispatcher.replayer.tell();
    return await use(dispatcher, project.state);
  } finally {
    await dispatcher.close();
    project.close();
  }
}

async function answerOne(dispatcher, label, by = 'Ada') {
  await dispatcher.replayer.tell();
  const { card } = dispatcher.take(by);
  return { card, ...(await dispatcher.answer(by, card, label)) };
}

it('refuses a bare id from before the table changed, but not one that was shown since', async () => {
  const { dir } = workspace();
  const stale = await labelling(dir, XS, async (dispatcher) => {
    await answerOne(dispatcher, 1);
    return dispatcher.take('Ada').card;
  });
  await labelling(dir, XS.toReversed(), async (dispatcher, state) => {
    await expect(dispatcher.answer('Ada', { id: stale.id }, 1)).rejects.toThrow('The table has changed');
    await dispatcher.answer('Ada', { id: dispatcher.take('Ada').card.id }, 1);
    expect(state.entries.size).toBe(2);
  });
});

it('applies a repeated answer and a repeated undo once, across a restart', async () => {
  const { dir } = workspace();
  const [kept, undone] = await labelling(dir, XS, async (dispatcher) => {
    const given = [await answerOne(dispatcher, 1), await answerOne(dispatcher, 0)];
    await dispatcher.undo('Ada', given[1].receipt);
    return given;
  });
  await labelling(dir, XS, async (dispatcher, state) => {
    expect(await dispatcher.answer('Ada', kept.card, 1)).toEqual({ receipt: kept.receipt, isRepeat: true });
    expect(await dispatcher.undo('Ada', undone.receipt)).toBe(true);
    expect(dispatcher.take('Ada').card.id).toBe(undone.card.id);
    await expect(dispatcher.answer('Ada', undone.card, 0)).rejects.toThrow('taken back meanwhile');
    expect([...state.entries.keys()]).toEqual([kept.card.id]);
  });
});

it("undoes neither a colleague's answer, nor their correction, nor a later answer to the row", async () => {
  await labelling(undefined, XS, async (dispatcher, state) => {
    const first = await answerOne(dispatcher, 1);
    await expect(dispatcher.undo('Bo', first.receipt)).rejects.toThrow('no answer of "Bo"');
    await dispatcher.undo('Ada', first.receipt);
    const again = await answerOne(dispatcher, 0);
    await expect(dispatcher.undo('Ada', first.receipt)).rejects.toThrow('answered again');
    await dispatcher.change('Bo', { id: first.card.id }, null);
    await expect(dispatcher.undo('Ada', again.receipt)).rejects.toThrow('Bo has changed');
    expect(state.labelOf(first.card.id)).toBeNull();
  });
});

it('lets a request without a ticket replace its own answer', async () => {
  await labelling(undefined, XS, async (dispatcher, state) => {
    const { card } = await answerOne(dispatcher, 1);
    await dispatcher.answer('Ada', { id: card.id }, 0);
    expect([state.labelOf(card.id), state.corrections]).toEqual([0, 1]);
  });
});

it('keeps an answer on a row apart from that on its twin, after the table changed', async () => {
  const { dir } = workspace();
  const twins = range(200)
    .map(() => 7)
    .concat(8);
  const [first, second] = await labelling(dir, twins, async (dispatcher) => {
    await answerOne(dispatcher, 1);
    return [(await dispatcher.history({ offset: 0, limit: 1 })).entries[0], dispatcher.take('Ada').card];
  });
  await labelling(dir, [8, ...twins.slice(0, 3)], async (dispatcher, state) => {
    expect(await dispatcher.answer('Ada', second, 1)).toMatchObject({ isRepeat: false });
    expect(await dispatcher.answer('Ada', second, 1)).toMatchObject({ isRepeat: true });
    await dispatcher.change('Ada', first, 0);
    expect([...state.entries.values()].map(({ final }) => final.label)).toEqual([0, 1]);
  });
});

it('settles a dispute by a confirmation, which changes no answer and keeps the standing', async () => {
  await labelling(undefined, XS, async (dispatcher, state) => {
    const { card } = await answerOne(dispatcher, 1);
    await dispatcher.replayer.tell();
    await dispatcher.answer('Bo', { id: card.id }, 0);
    const disputed = async () => (await dispatcher.history({ disputed: true, offset: 0, limit: 9 })).total;
    const { basis } = state;
    expect(await disputed()).toBe(1);
    await dispatcher.change('Cy', { id: card.id }, 1);
    expect([await disputed(), state.basis, state.corrections, dispatcher.replayer.status()?.labels]).toEqual([
      0,
      basis,
      0,
      1,
    ]);
  });
});
