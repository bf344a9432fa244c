import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { parseModel } from '../../src/index.js';

const pages = [
  'README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const blocks = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);

it.each(pages.flatMap((page) => blocks(page, 'js').map((code, i) => [i + 1, page, code])))(
  'example %i of %s prints its closing comments',
  async (_, __, code) => {
    const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', code]);
    const expected = /(?:^\/\/ .*\n)+$(?![\s\S])/m.exec(code)[0].replace(/^\/\/ /gm, '');
    const pattern = expected.replace(/[.*+?^${}()|[\]\\]/g, '\\$&').replaceAll('…', '.*');
    expect(stdout).toMatch(new RegExp(`^${pattern}$`));
  },
);

it('the model in the docs is one', () => {
  expect(parseModel(blocks('docs/files.md', 'json')[0]).tree.column).toBe('age');
});

it('every link between pages leads somewhere', () => {
  const anchorsOf = (path) =>
    readFileSync(path, 'utf8')
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\p{L}\d -]/gu, '')
          .replaceAll(' ', '-'),
      );
  const broken = [...pages, 'CHANGELOG.md'].flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)/g)].flatMap(([link, file, anchor]) => {
      const path = file ? join(dirname(page), file) : page;
      return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
