import { PermanentError } from '../../errors.js';
import type { Log } from '../../log.js';
import type { Pin } from '../backend.js';
import type { FlatTree } from '../tokens/token-tree.js';
import { LoadedTokenizer } from './loaded-tokenizer.js';
import { EngineError, type EngineProcess } from './process.js';
import { sourceOf, type Loaded } from './protocol.js';

/** A model in the engine's memory. */
export class LoadedModel extends LoadedTokenizer {
  readonly warnings: string[];
  /** The most tokens in one forward pass. It shrinks when memory runs out. */
  passTokens: number;
  /** Why the tree can't be used with this model, where it can't. */
  treeFault?: string;
  /** The time that the engine has spent scoring. */
  busySeconds = 0;

  private constructor(
    process: EngineProcess,
    pin: Pin,
    loaded: Loaded,
    private readonly log: Log,
  ) {
    super(process, pin, loaded);
    this.passTokens = loaded.passTokens;
    this.warnings = loaded.warnings.map((warning) => `${pin.id} ${warning}`);
  }

  static async load(process: EngineProcess, pin: Pin, log: Log): Promise<LoadedModel> {
    const loaded = await process.call('load', {
      ...sourceOf(pin),
      dtype: pin.dtype,
      parameters: pin.parameters,
    });
    const model = new LoadedModel(process, pin, loaded, log);
    for (const warning of model.warnings) log.warn(warning);
    return model;
  }

  /** The log-probability of each of the tree's edges. Out of memory, the passes are halved. */
  async score(tree: FlatTree, plain: boolean, mostTokens = Infinity): Promise<Float32Array> {
    const columns = [tree.tokens, tree.depths, tree.ends, tree.edgeNodes, tree.edgeTokens].map((column) =>
      Buffer.from(column.buffer, column.byteOffset, column.byteLength).toString('base64'),
    );
    for (;;) {
      const tried = Math.min(this.passTokens, mostTokens);
      try {
        const reply = await this.process.call('score', { tree: columns, plain, pass_tokens: tried });
        this.busySeconds += reply.seconds;
        return new Float32Array(new Uint8Array(Buffer.from(reply.logprobs, 'base64')).buffer);
      } catch (error) {
        if (!(error instanceof EngineError) || error.kind !== 'memory') throw error;
        this.halvePasses(Math.min(tried, tree.tokens.length));
      }
    }
  }

  private halvePasses(tooMany: number): void {
    if (tooMany <= 1) {
      throw new PermanentError(
        `${this.pin.id} runs out of memory even on one token. Lower maxInputTokens, or use a pool with more memory.`,
      );
    }
    this.passTokens = Math.min(this.passTokens, Math.ceil(tooMany / 2));
    this.log.warn(`Out of memory: ${this.pin.id} goes on with passes of ${this.passTokens} tokens.`);
  }
}
