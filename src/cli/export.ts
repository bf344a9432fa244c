import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import type { ExportOptions } from '../export/export-model.js';
import { readText } from '../node/files.js';
import { DIALECT_NAMES } from '../sql/dialects.js';
import { parseAnyModel } from '../tree/model.js';
import { checkWritable, writeOutput } from './output.js';

/** Other names that people give the same thing. */
const ALIASES: Record<string, string> = {
  dot: 'graphviz',
  ts: 'typescript',
  py: 'python',
  text: 'rules',
  postgres: 'postgresql',
  mariadb: 'mysql',
  databricks: 'spark',
  mssql: 'sqlserver',
  tsql: 'sqlserver',
};

export function define(command: Command): void {
  const canonical = (name: string): string => ALIASES[name.toLowerCase()] ?? name.toLowerCase();
  command
    .argument('<model>', 'a model saved with --out')
    .requiredOption('--format <format>', 'rules, sql, typescript, python, onnx, graphviz, mermaid or svg', canonical)
    .option('--dialect <name>', `for sql: ${DIALECT_NAMES.slice(1).join(', ')}`, canonical)
    .option('--out <file>', 'write it here instead of printing it')
    .action(runExport);
}

async function runExport(path: string, { out, ...options }: ExportOptions & { out?: string }): Promise<void> {
  if (options.format === 'onnx' && out === undefined && process.stdout.isTTY)
    throw new InputError('ONNX is not text. Name a file with --out.');
  checkWritable(out, [path]);
  const { exportModel } = await import('../export/export-model.js');
  writeOutput(out, exportModel(parseAnyModel(await readText(path)), options));
}
