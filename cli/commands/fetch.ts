import type { Command } from 'commander';

export function fetchCommand(program: Command): void {
  void program;
}
