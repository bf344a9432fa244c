import type { Command } from 'commander';
import { InputError } from '../base/errors.js';
import { optionsAmong, parseOptions } from '../base/options.js';
import { asciiJson } from '../base/text.js';
import { TREE_OPTIONS } from '../run/options.js';
import type { FeatureOptions } from '../table/features.js';
import { describeColumns } from './describe-columns.js';
import { addFlags } from './flags.js';
import { say } from './output.js';
import { addSourceFlags, SOURCE_ARGUMENT, type SourceFlags, withSource } from './source.js';

interface InspectFlags extends SourceFlags, FeatureOptions {
  labelColumn?: string;
  json?: boolean;
}

const { features, ignore, text, vocabulary } = TREE_OPTIONS;
const OPTIONS = { features, ignore, text, vocabulary };

export function define(command: Command): void {
  command
    .argument('<table>', SOURCE_ARGUMENT)
    .option('--label-column <column>', 'a column of labels, which is not split on')
    .option('--json', 'print the result as one JSON object');
  addSourceFlags(addFlags(command, OPTIONS)).action(runInspect);
}

function runInspect(location: string, flags: InspectFlags): Promise<void> {
  return withSource(location, flags, async (source) => {
    const { rowCount: rows } = source;
    const columns = await source.report(parseOptions(OPTIONS, optionsAmong(OPTIONS, flags)), flags);
    say(flags.json ? asciiJson({ rows, columns }) : describeColumns(columns, rows, 'split on').trimEnd());
    const problems = columns.flatMap(({ problem }) => problem ?? []);
    if (problems.length > 0) throw new InputError(problems.join('\nasktree: '));
  });
}
