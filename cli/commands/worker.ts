import type { Command } from 'commander';

export function workerCommand(program: Command): void {
  void program;
}
