import { existsSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { distinct } from '../lists.js';
import { resolvePath } from '../paths.js';
import { modelName, type ModelConfig } from './types.js';

/** Sorts checkpoint-900 before checkpoint-1000. */
const numericOrder = new Intl.Collator('en', { numeric: true }).compare;

/**
 * Whether a model's id is a pattern. A folder that exists is taken as it is. Brackets and braces are common in the
 * names of folders, which may be on another machine, so they make a pattern only where they match something.
 */
export function isFolderGlob(id: string, base: string): boolean {
  const folder = resolvePath(base, id);
  if (!/[*?[{]/.test(id) || id.includes('://') || existsSync(folder)) return false;
  return /[*?]/.test(id) || matchFolders({ id, folder, pool: '' }).length > 0;
}

/** A model for each folder on this machine that a glob matches, with the id that it has when listed by hand. */
export function matchFolders(glob: ModelConfig): ModelConfig[] {
  const { folder: pattern = '', name } = glob;
  const settings = { ...glob, isGlob: undefined };
  if (existsSync(pattern)) return [settings];

  // The folders that exist are no part of the pattern, whatever signs their names hold.
  let cwd = path.dirname(pattern);
  while (!existsSync(cwd)) cwd = path.dirname(cwd);
  const segments = path.relative(cwd, pattern).split(path.sep);
  const start = glob.id.replace(/\/+$/, '').split('/').slice(0, -segments.length);
  const relative = segments.join('/').replace(/[()]/g, '\\$&');
  const folders = globSync(relative, { cwd, onlyDirectories: true, expandDirectories: false });
  // The library lists no link to a folder, but does list the files behind one.
  const linked = globSync(`${relative}/*`, { cwd, expandDirectories: false }).map((file) =>
    path.posix.dirname(file),
  );
  return distinct([...folders.map((match) => match.replace(/\/$/, '')), ...linked])
    .sort(numericOrder)
    .map((match) => ({
      ...settings,
      id: [...start, match].join('/'),
      name: name && `${name}@${match}`,
      folder: path.join(cwd, match),
      glob: modelName(glob),
    }));
}
