import type { Command } from 'commander';

export function scheduleCommand(program: Command): void {
  void program;
}
