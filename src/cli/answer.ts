import type { Command } from 'commander';

export function addAnswerCommand(_program: Command): void {}
