import { cpus } from 'node:os';
import type { Dtype, ModelConfig } from '../../config/types.js';
import { PermanentError } from '../../errors.js';
import { hashValue } from '../../hash.js';
import type { Log } from '../../log.js';
import { cached } from '../../processes/cache.js';
import type { Cells } from '../../scoring/cells.js';
import type { Backend, Pin, Scored } from '../backend.js';
import { scoreCells } from '../tokens/score-cells.js';
import { answerPlaces } from './chat.js';
import { defaultDtype } from './default-dtype.js';
import { findRevision, type NamedModel, type Source } from './find-revision.js';
import { corrections, tokenizerChanges } from './corrections.js';
import { gpuProblem, wasGivenGpu } from './gpus.js';
import { LoadAttempts } from './load-attempts.js';
import { LoadedModel } from './loaded-model.js';
import { asModelError, EngineError, EngineProcess, type ProcessOptions } from './process.js';
import { sourceOf, type Environment, type ProductRates } from './protocol.js';
import { enginePython } from './python.js';
import { checkSavedOnce } from './saved-once.js';
import { scoreAnswers } from './score-answers.js';
import { WeightsGuard } from './weights-guard.js';

export const UNSTATED_POSITIONS = 2048;
/** Raise it when `describe` changes, since its answers are cached. */
const DESCRIPTION_VERSION = 4;

export interface EngineOptions extends ProcessOptions {
  log: Log;
  /** Hears of each model as it begins to load, and of nothing once it has. */
  onLoading?: (model?: string) => void;
}

/** Something loaded. All work with it goes through its guard. */
export interface Guarded<T> {
  value: T;
  guard: WeightsGuard;
}

/** The PyTorch backend: one Python process, started again when it dies, that holds one model at a time. */
export class Engine implements Backend {
  private python?: Promise<string>;
  private process?: EngineProcess;
  private held?: { key: string; process: EngineProcess; value: unknown };
  private guard?: WeightsGuard;
  private lastHold: Promise<unknown> = Promise.resolve();
  private readonly attempts = new LoadAttempts();
  private checked?: Environment;
  private closed = false;

  constructor(private readonly options: EngineOptions) {}

  /** Builds the Python environment if need be, and starts the process. */
  async start(): Promise<EngineProcess> {
    const python = await (this.python ??= enginePython(this.options.log));
    if (this.closed) throw new EngineError('stopped', 'The engine was stopped.');
    if (!this.process?.alive) this.process = new EngineProcess(python, this.options);
    return this.process;
  }

  /** The engine's device and versions. It warns of a GPU that is not used, and refuses one that can't be. */
  async environment(): Promise<Environment> {
    if (this.checked) return this.checked;
    const environment = await (await this.start()).call('environment', {}).catch((error: unknown) => {
      if (!(error instanceof EngineError) || error.kind !== 'permanent') throw error;
      throw new PermanentError(`Python can't run the engine: ${error.message}`);
    });
    const env = { ...process.env, ...this.options.env };
    const problem = await gpuProblem(environment, env);
    if (problem && (environment.device !== 'cpu' || wasGivenGpu(env))) throw new PermanentError(problem);
    if (problem && !this.checked) this.options.log.warn(`Models run on the CPU. ${problem}`);
    return (this.checked = environment);
  }

  /** Resolves a model's revision, dtype and limits. Only choosing a dtype for a GPU loads its weights. */
  async pin(model: ModelConfig): Promise<Pin> {
    const pin = await this.describe(model);
    // transformers loads a quantised checkpoint only in the dtype that it was saved in.
    if (model.dtype || pin.dtype === 'float32' || pin.quantization) return pin;
    const key = await this.cacheKey(pin);
    const dtype = await defaultDtype({
      own: pin.dtype,
      parameters: pin.parameters,
      room: await this.attempt(pin.id, 'memory', (process) => process.call('weights_room', {})),
      roundingIn: (dtype) =>
        cached('roundings', [key, dtype], async () => (await this.load({ ...pin, dtype })).rounding),
    });
    if (dtype !== pin.dtype)
      this.options.log.info(`${pin.id} rounds too much in ${pin.dtype}, so it gets ${dtype}.`);
    return { ...pin, dtype };
  }

  /** A pin from the model's files alone. */
  private describe(model: ModelConfig): Promise<Pin> {
    return this.attempt(model.id, 'pin', async (process) => {
      const { device } = await this.environment();
      const fixed = { id: model.id, folder: model.folder, ...(await findRevision(process, model)) };
      await checkSavedOnce(process, fixed);
      const source = sourceOf(fixed);
      const key = await this.cacheKey(fixed);
      const described = await cached('models', key, () => process.call('describe', source));
      const ownDtype = async (): Promise<Dtype> =>
        described.dtype ?? cached('dtypes', key, () => process.call('stored_dtype', source));
      return {
        ...fixed,
        dtype: model.dtype ?? (device === 'cpu' ? 'float32' : await ownDtype()),
        quantization: described.quantization ?? undefined,
        parameters: described.parameters,
        positions: described.positions ?? UNSTATED_POSITIONS,
        window: described.window ?? undefined,
        ...(described.encoderDecoder && { encoderDecoder: true, noPerplexity: true, noSharing: true }),
        device,
        chat: model.chat,
        answerPlaces: await answerPlaces(process, source, key),
        ...corrections(await tokenizerChanges(process, source, key), described),
      };
    });
  }

  /** Identifies what the engine says of a model's files. What one process may describe, another must still refuse. */
  async cacheKey(model: Pick<Pin, 'id' | 'folder' | 'revision'>): Promise<unknown[]> {
    const { transformers } = await this.environment();
    return [
      sourceOf(model),
      model.revision,
      transformers,
      Boolean(this.options.allowRemoteCode),
      DESCRIPTION_VERSION,
    ];
  }

  async score(pin: Pin, cells: Cells, signal?: AbortSignal): Promise<Scored> {
    const { value: model, guard } = await this.holdModel(pin);
    const busyBefore = model.busySeconds;
    const score = pin.encoderDecoder ? scoreAnswers : scoreCells;
    const scored = await guard
      .use(() => score(model, cells, signal))
      .catch((error: unknown) => {
        throw asModelError(pin.id, error);
      });
    if (pin.dtype !== 'float32' && model.rounding)
      scored.grid.rounding = Number(model.rounding.toPrecision(2));
    const { deviceNames, python, torch, transformers } = await this.environment();
    const seconds = (model.busySeconds - busyBefore).toFixed(4);
    return {
      ...scored,
      note: [...model.warnings, scored.note].filter(Boolean).join(' ') || undefined,
      metadata: { device: deviceNames.join(', '), python, torch, transformers, engine_seconds: seconds },
    };
  }

  /** The commit or content hash that a model has now. */
  revisionOf(model: NamedModel): Promise<string> {
    return this.attempt(model.id, 'revision', async (process) => {
      const fixed = { ...model, ...(await findRevision(process, model)) };
      await checkSavedOnce(process, fixed);
      return fixed.revision;
    });
  }

  /** Fetches what a model and its base have on the Hub into the Hugging Face cache. */
  async download(pin: Pin): Promise<void> {
    await this.attempt(pin.id, 'download', (process) => process.call('download', sourceOf(pin)));
  }

  /** The model, loaded for scoring unless it is already. */
  async load(pin: Pin): Promise<LoadedModel> {
    return (await this.holdModel(pin)).value;
  }

  private holdModel(pin: Pin): Promise<Guarded<LoadedModel>> {
    return this.holdWeights(pin, [sourceOf(pin), pin.id, pin.revision, pin.dtype], async (process) => {
      this.options.log.info(`Loading ${pin.id} (${pin.dtype}).`);
      return LoadedModel.load(process, pin, await this.productRates(process), this.options.log);
    });
  }

  /** Holds what `load` makes of a model's weights, for as long as their files are not written to. */
  holdWeights<T>(
    model: Source,
    identity: object,
    load: (process: EngineProcess) => Promise<T>,
  ): Promise<Guarded<T>> {
    return this.hold(model.id, identity, async (process) => {
      const guard = (this.guard = new WeightsGuard(process, model));
      return { value: await guard.load(() => load(process)), guard };
    });
  }

  /** Makes `identity` what the process holds, calling `load` unless it holds that already. */
  hold<T>(id: string, identity: object, load: (process: EngineProcess) => Promise<T>): Promise<T> {
    const key = hashValue(identity);
    const loadUnlessHeld = async (process: EngineProcess): Promise<T> => {
      if (
        this.held?.key !== key ||
        this.held.process !== process ||
        (await this.guard?.files.intact()) === false
      ) {
        await this.guard?.files.close();
        this.held = this.guard = undefined;
        await this.environment();
        const { onLoading } = this.options;
        onLoading?.(id);
        this.held = { key, process, value: await load(process).finally(() => onLoading?.()) };
      }
      return this.held.value as T;
    };
    // A cancelled activity's load may still be under way: two at once would leave the wrong weights in place.
    const holding = this.lastHold.then(() => this.attempt(id, key, loadUnlessHeld));
    this.lastHold = holding.catch(() => undefined);
    return holding;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.process?.close();
    await this.guard?.files.close();
  }

  /** Timed once for a processor, since the libraries round differently and a rerun should give the same digits. */
  private async productRates(process: EngineProcess): Promise<ProductRates> {
    const { device, torch } = await this.environment();
    if (device !== 'cpu') return {};
    return cached('products', [cpus()[0]?.model, torch], () => process.call('time_products', {}));
  }

  /** Tries one step of making a model ready. It throws a `ModelError` where another try would be in vain. */
  private attempt<T>(id: string, step: string, work: (process: EngineProcess) => Promise<T>): Promise<T> {
    return this.attempts.run(id, step, async () => work(await this.start()));
  }
}
