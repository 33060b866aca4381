import type { ModelConfig } from '../../config/types.js';
import { hashValue } from '../../hash.js';
import { cached } from '../../processes/cache.js';
import { ModelError, type Pin } from '../backend.js';
import { answerPlaces } from '../engine/chat.js';
import { corrections, tokenizerChanges } from '../engine/corrections.js';
import { Engine, UNSTATED_POSITIONS, type EngineOptions } from '../engine/engine.js';
import { checkUnchanged, findRevision } from '../engine/find-revision.js';
import { asModelError, EngineError, type EngineProcess } from '../engine/process.js';
import { sourceOf, type TokenizerFacts } from '../engine/protocol.js';
import { PROBE_TEXT, type ProbeText } from './probe.js';

export interface HeldTokenizer {
  process: EngineProcess;
  facts: TokenizerFacts;
}

/** Python processes that load only tokenizers. One holds one tokenizer, so there are as many as are in use at once. */
export class TokenizerEngines {
  private readonly slots: { engine: Engine; key: string; users: number }[] = [];

  constructor(private readonly options: EngineOptions) {}

  async using<T>(model: Omit<ModelConfig, 'pool'>, work: (engine: Engine) => Promise<T>): Promise<T> {
    const key = hashValue([model.folder ?? model.id, model.revision]);
    const slot =
      this.slots.find((own) => own.key === key) ?? this.slots.find(({ users }) => users === 0) ?? this.add();
    slot.key = key;
    slot.users++;
    try {
      return await work(slot.engine);
    } catch (error) {
      throw asModelError(model.id, error);
    } finally {
      slot.users--;
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.slots.map(({ engine }) => engine.close()));
  }

  private add(): TokenizerEngines['slots'][number] {
    const env = { ...this.options.env, SPELLSWEEP_DEVICE: 'cpu' };
    const slot = { engine: new Engine({ ...this.options, env }), key: '', users: 0 };
    this.slots.push(slot);
    return slot;
  }
}

export function holdTokenizer(engine: Engine, pin: Omit<Pin, 'device'>): Promise<HeldTokenizer> {
  const source = sourceOf(pin);
  return engine.hold(pin.id, { tokenizer: source, revision: pin.revision }, async (process) => {
    const facts = await process.call('load_tokenizer', source);
    await checkUnchanged(process, pin);
    return { process, facts };
  });
}

export function decode({ process }: HeldTokenizer, texts: number[][]): Promise<string[]> {
  return process.call('decode', { texts });
}

/** What a served model's own files say of it, with the probe text in its tokens. */
export async function describeFiles(
  engine: Engine,
  model: ModelConfig,
): Promise<{ pin: Omit<Pin, 'device'>; probe: ProbeText }> {
  const process = await engine.start();
  const fixed = { id: model.id, folder: model.folder, ...(await findRevision(process, model)) };
  const source = sourceOf(fixed);
  const key = await engine.cacheKey(fixed);
  const described = await cached('models', key, () => process.call('describe', source)).catch(
    (error: unknown) => {
      // A folder may hold only a tokenizer, and a server may run an architecture that transformers doesn't know.
      if (!(error instanceof EngineError) || error.kind !== 'model') throw error;
    },
  );
  if (described?.encoderDecoder) {
    throw new ModelError(
      model.id,
      'it is an encoder-decoder, whose answers no server scores. Remove its endpoint to run it on a worker.',
    );
  }
  const changes = await tokenizerChanges(process, source, key);
  const pin = {
    ...fixed,
    dtype: model.dtype ?? described?.dtype ?? 'float32',
    parameters: described?.parameters ?? 0,
    positions: described?.positions ?? UNSTATED_POSITIONS,
    chat: model.chat,
    answerPlaces: await answerPlaces(process, source, key),
    ...corrections(changes),
  };
  const probe = await cached('probes', [key, PROBE_TEXT], async () => {
    const held = await holdTokenizer(engine, pin);
    const [tokens] = await held.process.call('tokenize', { texts: [PROBE_TEXT] });
    const words = await decode(
      held,
      tokens.map((token) => [token]),
    );
    // A fingerprint identifies cells and fits, so its text starts as it always did.
    return { tokens: [changes.formerStartToken ?? held.facts.startToken, ...tokens], words };
  });
  return { pin, probe };
}
