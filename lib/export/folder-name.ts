import { hashBytes } from '../hash.js';

const LONGEST = 120;

/** A model's or a training's name as one folder's, with `__` for a slash as the harness has it. */
export function folderName(name: string): string {
  const slashless = name
    .replace(/^(\.\/|\/)/, '')
    .replace(/(?<=.)[-_=/]?\*$/, '')
    .replaceAll('/', '__');
  const safe = slashless.replace(/[^\p{L}\p{N}_.@=+-]+/gu, '_').replace(/^\./, '_');
  // Names that differ only in what was replaced must not share a folder. A glob's star is no such loss.
  const isWhole = safe === slashless.replaceAll('*', '_') && Buffer.byteLength(safe) <= LONGEST;
  return isWhole ? safe : `${[...safe].slice(-LONGEST / 3).join('')}-${hashBytes(name).slice(0, 8)}`;
}
