import type { ModelConfig } from '../../config/types.js';
import { codeOf, messageOf } from '../../errors.js';
import { ModelError, type Pin } from '../backend.js';
import { folderHash } from '../folder-hash.js';
import { joinRevision, splitRevision } from '../revision.js';
import type { EngineProcess } from './process.js';
import { sourceOf } from './protocol.js';

export type NamedModel = Pick<ModelConfig, 'id' | 'folder' | 'revision'>;
/** Where a model's weights come from. */
export type Source = Pick<Pin, 'id' | 'folder' | 'revision' | 'baseFolder'>;

/** The revision that a model has now. Where `revision` is an adapter's, its base is kept at that revision too. */
export async function findRevision(
  process: EngineProcess,
  { id, folder, revision }: NamedModel,
): Promise<Pick<Pin, 'revision' | 'baseFolder'>> {
  const wanted = revision === undefined ? undefined : splitRevision(revision);
  const own = folder
    ? await readableHash(id, await process.call('locate', { folder }))
    : await process.call('resolve', { model: id, revision: wanted?.own });
  const pinned = own === wanted?.own ? wanted.base : undefined;
  const found = await process.call('find_base', { ...sourceOf({ id, folder, revision: own }), pinned });
  if (!found) return { revision: own };

  const base = found.revision ?? (await readableHash(id, found.model));
  if (pinned && base !== pinned) {
    throw new ModelError(
      id,
      `its base, the folder ${found.model}, has changed since its revision was fixed. ` +
        'Put its earlier files back, or begin again with `run` or `select`.',
    );
  }
  return { revision: joinRevision({ own, base }), baseFolder: found.revision ? undefined : found.model };
}

/** Refuses a model whose folder, or whose base's, no longer holds what was pinned. It gives where the base is now. */
export async function checkUnchanged(process: EngineProcess, pin: Source): Promise<Source> {
  if (!pin.folder && !splitRevision(pin.revision).base) return pin;
  const { revision, baseFolder } = await findRevision(process, pin);
  if (revision === pin.revision) return { ...pin, baseFolder };
  // Where the run began without its adapter, loading says so.
  if (splitRevision(revision).own === pin.revision) return pin;
  throw new ModelError(
    pin.id,
    'its folder has changed since the run began. Put its earlier files back and `resume`, ' +
      'or repeat the command that began the run, such as `run`, to use what it holds now.',
  );
}

/** The folders that hold a model's own files and its base's. */
export async function foldersOf(
  process: EngineProcess,
  { folder, baseFolder }: Source,
): Promise<{ own?: string; base?: string }> {
  return { own: folder && (await process.call('locate', { folder })), base: baseFolder };
}

function readableHash(id: string, folder: string): Promise<string> {
  return folderHash(folder).catch((error: unknown) => {
    // Other errors, such as a network drive's, may pass.
    if (codeOf(error) !== 'EACCES') throw error;
    throw new ModelError(id, `its folder can't be read: ${messageOf(error)}`);
  });
}
