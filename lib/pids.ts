import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { codeOf } from './errors.js';

/** A process, as other machines can be told of it. */
export interface ProcessName {
  host: string;
  pid: number;
  /** Containers that share a hostname count their processes apart. On Linux, this tells them apart. */
  space?: string;
}

/** Whether no process on this machine has that id. */
export function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

export function thisProcess(): ProcessName {
  return { host: hostname(), pid: process.pid, space: ownSpace() };
}

/** Undefined for a process that can't be seen from here. */
export function isAlive({ host, pid, space = ownSpace() }: ProcessName): boolean | undefined {
  return host === hostname() && space === ownSpace() ? !hasEnded(pid) : undefined;
}

/** Undefined on a system without these files, where the hostname has to do. */
function ownSpace(): string | undefined {
  try {
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${readlinkSync('/proc/self/ns/pid')}`;
  } catch {
    return undefined;
  }
}
