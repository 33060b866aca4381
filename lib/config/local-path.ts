import { homedir } from 'node:os';
import path from 'node:path';

/** The absolute form of a path that a user wrote. No shell has seen it, so `~` is expanded here. */
export function resolvePath(folder: string, written: string): string {
  return path.resolve(folder, written.replace(/^~(?=$|[/\\])/, homedir));
}
