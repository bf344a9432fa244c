import { expect, it } from 'vitest';
import { serving, toCsv, workspace } from '../support/cli.js';
import { answerMany, inEachBrowser, ROWS, served, truth } from '../support/page.js';
import { range } from '../support/random.js';

const MANY = range(3000).map((x) => ({ x, y: (x * 37) % 100, secret: `s${x}` }));
const noisy = ({ x }) => Number(x > 1800 !== (x % 23 === 0));
/** No threshold tells these apart. */
const scattered = ({ x }) => Number(x) % 2;

inEachBrowser((visit) => {
  it('shows the rule and the statements that it downloads, and a download changes nothing', async () => {
    const { server } = await served(['--budget', '600'], MANY);
    await answerMany(server, 'Ada', 160, noisy);
    const { page, sees, showRule } = await visit(server.link);
    await sees('160 answers of a budget of 600');
    await showRule();
    await sees('next renewed at 200 answers');
    const panel = () => page.locator('aside :is(.verdict, .tree)').allTextContents();
    const before = await panel();
    expect(before[0]).toMatch(
      /How good.*wrong on (about|\d of \d+ random rows).*Always answer small.*How sure.*95% confidence.*worth going on/,
    );
    expect(await page.locator('body').textContent()).not.toMatch(/check/i);

    const { tree, origin } = await server.call('downloads/model.json');
    const report = await (await server.send('downloads/report.html')).text();
    expect(before[1]).toContain(`x ≤\u00a0${tree.value}if so`);
    expect(before[1]).toContain(`${origin.leafRows[0].toLocaleString('en-US')} rows`);
    const claims = await page.locator('.claims li').allTextContents();
    expect(claims.length).toBeGreaterThan(3);
    await page.reload();
    await sees('160 answers');
    await showRule();
    expect(await panel()).toEqual(before);
    await page.goto('about:blank');
    await page.setContent(report);
    expect(await page.locator('.verdict li').allTextContents()).toEqual(claims);
  });

  it('names no renewal that is past, and claims no flawless rule from a few answers', async () => {
    const { server } = await served([], MANY);
    const { page, press } = await visit(server.link);
    for (const answers of range(12).map((i) => i + 1)) {
      await press(answers % 3 ? 'y' : 'n');
      await page.locator('.count').getByText(`${answers} answer`).waitFor();
      const text = await page.locator('.verdict').textContent();
      expect(Number(/renewed at (\d+)/.exec(text)?.[1] ?? Infinity)).toBeGreaterThan(answers);
      expect(text).not.toMatch(/no mistake|wrong on 0(?! of \d+ random)/i);
    }
  });

  it('gives no green to a rule that is certified and poor, and says what to do', async () => {
    const { server } = await served(['--epsilon', '1']);
    await answerMany(server, 'Ada', Infinity, scattered);
    const { page, violations, sees } = await visit(server.link);
    await sees('A fixed answer does about as well.');
    expect((await server.call('status')).standing.stopped).toBe('certified');
    expect(await page.locator('.certified, .badge.good').count()).toBe(0);
    expect(await page.locator('body').textContent()).not.toContain('Certified');
    await sees(/The target was loose.*cannot read the free text.*--text text/);
    expect(await violations()).toEqual([]);
  });

  it('leads with poor agreement between people, where the rule looks useful', async () => {
    const { space, server } = await served(['--budget', '300', '--check-share', '0.6', '--twice', '1'], MANY);
    await answerMany(server, 'Ada', 110, noisy);
    const { page, sees } = await visit(server.link);
    await page.locator('.badge.good').waitFor();
    await answerMany(server, 'Bo', 25, scattered);
    await page.reload();
    await sees('People disagree on the answers');
    expect(await page.locator('.badge.good').count()).toBe(0);
    expect((await space.run('status', 't.asktree')).stdout).toMatch(/^Verdict: People disagree/);
    expect(await (await server.send('downloads/report.html')).text()).toContain('class="verdict"><h2>People disagree');
  });

  it('says what to do once the budget is spent, and names the score under a leaf penalty', async () => {
    const { server } = await served(['--budget', '30', '--leaf-penalty', '0.01', '--tolerance', '0.001'], MANY);
    await answerMany(server, 'Ada', Infinity, noisy);
    const { page, sees } = await visit(server.link);
    await sees('The budget is spent.');
    expect(await page.locator('.next').textContent()).toMatch(/worth it\? Yes.*--budget 100/);
    await sees(/^Score above the best tree’s/);
  });

  it('explains an undo that takes a certified run back, and how to return', async () => {
    const { server } = await served();
    await answerMany(server, 'Ada', 15);
    await answerMany(server, 'Bo');
    const { page, shown, sees } = await visit(server.link);
    await page.locator('.finish.certified').waitFor();
    const { labels } = (await server.call('status')).standing;
    await page.keyboard.press('u');
    await sees(new RegExp(`Ada took back.*it had ${labels}, and had ended.*answer that one row as before`));
    await sees(/\d+ answers in use/);
    await page.keyboard.press(truth(await shown()) ? 'y' : 'n');
    await page.locator('.finish.certified').waitFor();
    expect(await page.locator('.count').textContent()).toBe(`${labels} answers`);
  });

  it('compares with the better fixed answer too, where most rows are 1', async () => {
    const { server } = await served(['--budget', '150', '--epsilon', '0.001'], MANY);
    await answerMany(server, 'Ada', Infinity, (row) => Number(scattered(row) || Number(row.x) % 7 < 5));
    const { page, sees } = await visit(server.link);
    await sees(/"Always answer small" is wrong on about [6-9]\d%, and "always answer large" on about [1-3]?\d/);
    expect(await page.locator('.error-bars bdi').allTextContents()).toContain('Always “large”');
  });

  it("asks a saved rule's own question when it is checked", async () => {
    const { space, server } = await served();
    await answerMany(server, 'Ada', 20);
    space.write('m.json', await (await server.send('downloads/model.json')).text());
    const checking = await serving(space, 'check m.json t.csv --web --project c --by Ada'.split(' '));
    await (await visit(checking.link)).sees('Is it <b>large</b>?');
  });

  it('checks a saved rule: it shows drift, and compares with no other tree', async () => {
    const space = workspace({
      'old.csv': toCsv(ROWS.map(({ x }) => ({ x, label: truth(x) }))),
      'new.csv': toCsv(range(2000).map((i) => ({ x: 150 + (i % 400) }))),
    });
    await space.run('fit', 'old.csv', '--label-column', 'label', '--out', 'm.json');
    const server = await serving(space, 'check m.json new.csv --web --budget 100 --seed 1 --by Ada'.split(' '));
    const drifted = ({ x }) => Number(x >= 400);
    await answerMany(server, 'Ada', 60, drifted);
    const { page, sees, violations } = await visit(server.link);
    await sees('Column "x" has drifted');
    await sees('provably worse than when it was saved');
    await answerMany(server, 'Ada', Infinity, drifted);
    await sees(/Learn a new rule/);
    await page.locator('.finish').waitFor();
    expect(await page.locator('body').textContent()).not.toMatch(/best tree|Certified|still open|model\.json/);
    expect(await violations()).toEqual([]);
    const report = await (await server.send('downloads/report.html')).text();
    expect(report).toMatch(/has drifted[\s\S]*asktree check MODEL TABLE/);
    expect(report).not.toContain('best tree');
    expect((await space.run('status', 'new.asktree')).stdout).not.toContain('best tree');
  });
});
