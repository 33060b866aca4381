import type { Command } from 'commander';

export function selectCommand(program: Command): void {
  void program;
}
