import { type Command, InvalidArgumentError } from 'commander';
import type { Constants } from '../contract/settings.js';

function parseConstants(text: string): Constants {
  if (text === 'proof' || text === 'hoeffding') return text;
  const numbers = text.split(',').map((part) => (part.trim() === '' ? NaN : Number(part)));
  if (numbers.length !== 4 || numbers.some((x) => !(x >= 0 && x < Infinity))) {
    throw new InvalidArgumentError('It must be proof, hoeffding, or c1,b1,c2,b2 as in 3,3,3,3.');
  }
  const [c1, b1, c2, b2] = numbers;
  return { c1, b1, c2, b2 };
}

export function addMethodFlags(command: Command): Command {
  return command
    .optionsGroup('Other methods and classes:')
    .option('--method <name>', "default, or the paper's algorithm1 (thresholds) or algorithm2 (any class)")
    .option('--class <name>', 'trees (the default), thresholds, intervals or line-trees')
    .option(
      '--constants <set>',
      "for the paper's methods: hoeffding (the default), proof, or c1,b1,c2,b2",
      parseConstants,
    )
    .option('--halving <measure>', 'what algorithm2 must halve: region (the default) or radius');
}
