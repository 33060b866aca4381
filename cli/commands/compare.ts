import type { Command } from 'commander';

export function compareCommand(program: Command): void {
  void program;
}
