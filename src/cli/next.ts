import type { Command } from 'commander';

export function addNextCommand(_program: Command): void {}
