import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Store } from '../../../lib/store/store.js';
import { workspace } from '../../support/workspace.js';

async function modeOfNew(folder, name) {
  await Store.openOrCreate(path.join(folder, name));
  return statSync(path.join(folder, name)).mode & 0o777;
}

test("a new default store is its owner's alone, and git doesn't offer it", async () => {
  const folder = workspace();
  execFileSync('git', ['init', '--quiet', folder]);
  expect(await modeOfNew(folder, '.spellsweep')).toBe(0o700);
  expect(execFileSync('git', ['-C', folder, 'status', '--porcelain']).toString()).toBe('');
});

test('a store that is set up for sharing keeps its rights', async () => {
  const [team, own] = [workspace(), workspace()];
  chmodSync(team, 0o2775);
  expect(await modeOfNew(team, '.spellsweep')).toBe(0o777 & ~process.umask());
  mkdirSync(path.join(own, '.spellsweep'));
  chmodSync(path.join(own, '.spellsweep'), 0o770);
  expect(await modeOfNew(own, '.spellsweep')).toBe(0o770);
  expect(existsSync(path.join(own, '.spellsweep/.gitignore'))).toBe(false);
});
