import type { Command } from 'commander';

export function expandCommand(program: Command): void {
  void program;
}
