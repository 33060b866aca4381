import { execFileSync } from 'node:child_process';

function allProcesses() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return lines
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , ...command]) => ({
      pid: Number(pid),
      parent: Number(parent),
      command: command.join(' '),
    }));
}

/** The children of a process, and theirs. */
export function descendants(pid, all = allProcesses()) {
  return all
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendants(child.pid, all)]);
}

export function engineOf(pid) {
  return descendants(pid).find(({ command }) => command.includes('spellsweep_engine'))?.pid;
}

export function stillAlive(processes) {
  const alive = new Set(allProcesses().map(({ pid }) => pid));
  return processes.filter(({ pid }) => alive.has(pid));
}
