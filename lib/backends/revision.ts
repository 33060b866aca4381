import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Pin } from './backend.js';
import { folderHash } from './folder-hash.js';

/** A branch may have a plus sign in its name too, but is not two hashes. */
const ADAPTER_REVISION = /^([0-9a-f]{16,})\+([0-9a-f]{16,})$/;

/** A commit or a folder's hash, and for an adapter that of its base. */
export interface RevisionParts {
  own: string;
  base?: string;
}

/** An adapter's revision holds its base's, so whatever keeps or compares revisions covers both. */
export function joinRevision({ own, base }: RevisionParts): string {
  return base ? `${own}+${base}` : own;
}

export function splitRevision(revision: string): RevisionParts {
  const parts = ADAPTER_REVISION.exec(revision);
  return parts ? { own: parts[1], base: parts[2] } : { own: revision };
}

export function holdsAdapter(folder: string): boolean {
  return existsSync(path.join(folder, 'adapter_config.json'));
}

/** A pin's revision, with the present hashes of those of its folders that this machine has. */
export async function revisionOnDisk({ revision, folder, baseFolder }: Pin): Promise<string> {
  const pinned = splitRevision(revision);
  const hash = async (where?: string) => (where && existsSync(where) ? folderHash(where) : undefined);
  const own = (await hash(folder)) ?? pinned.own;
  // The first release ignored an adapter beside weights, so its pin has no base and its cells don't count.
  const base = (await hash(baseFolder)) ?? pinned.base ?? (folder && holdsAdapter(folder) ? own : undefined);
  return joinRevision({ own, base });
}
