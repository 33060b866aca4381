import { HeldFiles } from '../held-files.js';
import { checkUnchanged, foldersOf, type Source } from './find-revision.js';
import { EngineError, type EngineProcess } from './process.js';
import { checkSavedOnce } from './saved-once.js';

/** Vouches that what the engine works out comes from the weights that a model's revision names. */
export class WeightsGuard {
  readonly files = new HeldFiles();

  constructor(
    private readonly process: EngineProcess,
    private readonly model: Source,
  ) {}

  async load<T>(read: () => Promise<T>): Promise<T> {
    const model = await checkUnchanged(this.process, this.model);
    await checkSavedOnce(this.process, model);
    const { own, base } = await foldersOf(this.process, model);
    for (const folder of new Set([own, base])) if (folder) await this.files.add(folder);
    const loaded = await this.vouch(read, () => this.files.untouched());
    // The folder may have changed before its files were held, or have gained one.
    await checkUnchanged(this.process, model);
    return loaded;
  }

  use<T>(work: () => Promise<T>): Promise<T> {
    return this.vouch(work, () => this.files.intact());
  }

  /** A failure is withheld like a result, since it may come from half-written weights. */
  private async vouch<T>(work: () => Promise<T>, isSound: () => Promise<boolean>): Promise<T> {
    const outcome = work();
    await outcome.catch(() => undefined);
    if (await isSound()) return outcome;
    await checkUnchanged(this.process, this.model);
    throw new EngineError('transient', `${this.model.id}: its files were written to while they were in use.`);
  }
}
