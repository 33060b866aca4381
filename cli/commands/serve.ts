import type { Command } from 'commander';

export function serveCommand(program: Command): void {
  void program;
}
