import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';

const made: string[] = [];
afterAll(() => made.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A temporary folder with these files. An object is written as JSON, which is also YAML. */
export function workspace(files = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'spellsweep-test-'));
  made.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries<any>(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    const raw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(path.join(folder, name), raw ? content : JSON.stringify(content));
  }
}

/** The shard files in a folder store. */
export function shardFiles(store) {
  try {
    const cells = path.join(store, 'v1/cells');
    const names = readdirSync(cells, { recursive: true }).map(String);
    return names
      .filter((name) => name.endsWith('.arrow'))
      .map((name) => path.join(cells, name))
      .sort();
  } catch {
    return [];
  }
}
