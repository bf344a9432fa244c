import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export const MAIN = resolve('dist/cli/main.js');

export const toCsv = (rows) =>
  `${[Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.join(',')).join('\n')}\n`;

/** A fresh folder with these files, in which the built command line runs. */
export function workspace(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'asktree-'));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const write = (name, content) => writeFileSync(join(dir, name), content);
  for (const [name, content] of Object.entries(files)) write(name, content);
  const start = (args, env = {}) => {
    const child = spawn(process.execPath, [MAIN, ...args], { cwd: dir, env: { ...process.env, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (chunk) => {
        output[name] += chunk;
      });
    }
    const done = new Promise((end) =>
      child.on('close', (status) => end({ status, ...output, json: () => JSON.parse(output.stdout) })),
    );
    return { child, done };
  };
  return {
    dir,
    write,
    start,
    run: (...args) => start(args).done,
    read: (name) => readFileSync(join(dir, name), 'utf8'),
  };
}
