import { createRequire } from 'node:module';
import { chromium } from 'playwright-core';
import { afterAll, expect, it } from 'vitest';
import { exportModel } from '../../src/export.js';
import { fit } from '../../src/index.js';

const NAMES = [
  '1. Age',
  '2) Income',
  '- x',
  '* x',
  '---',
  '# of visits',
  '> 5',
  'www.example.org',
  'me@example.org',
  'wind direction TB',
  '**a** _b_ `c` [d](e)',
  '<b>x</b> &amp; "y"',
  'style a:#fff;',
  'fa:fa-car',
  '$$x$$',
  '%% x',
  'größe 😀',
];

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
afterAll(() => browser.close());

async function diagramOf(name) {
  const rows = [0, 1].map((y) => ({ [name]: y + 0.25, y }));
  const { model } = await fit(rows, { labelColumn: 'y', depth: 1 });
  return exportModel({ ...model, labelNames: [name, 'other'] }, { format: 'mermaid' });
}

it('Mermaid draws each label as it is spelled', async () => {
  const page = await browser.newPage();
  const path = process.env.MERMAID ?? createRequire(import.meta.url).resolve('@mermaid-js/tiny/dist/mermaid.tiny.js');
  await page.addScriptTag({ path });
  for (const name of NAMES) {
    const labels = await page.evaluate(
      async (diagram) => {
        document.body.innerHTML = (await mermaid.render('drawing', diagram)).svg;
        return [...document.querySelectorAll('.node')].map((node) => node.textContent);
      },
      await diagramOf(name),
    );
    expect(labels).toEqual([expect.stringContaining(name), expect.stringContaining(name), expect.any(String)]);
  }
});

// Mermaid 11.4 draws "Unsupported markdown" for these, though later versions do not.
it.each([
  ['1. Age', '1#46; Age'],
  ['- x', '#45; x'],
  ['www.example.org', 'www#46;example#46;org'],
])('%s is no Markdown', async (name, written) => {
  expect(await diagramOf(name)).toContain(`n0["${written} `);
});
