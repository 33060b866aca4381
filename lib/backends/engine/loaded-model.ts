import { PermanentError } from '../../errors.js';
import type { Log } from '../../log.js';
import type { Pin } from '../backend.js';
import type { FlatTree, ScoredTree } from '../tokens/token-tree.js';
import { LoadedTokenizer } from './loaded-tokenizer.js';
import { EngineError, type EngineProcess } from './process.js';
import {
  sourceOf,
  type EncodedScores,
  type Loaded,
  type Path,
  type ProductRates,
  type Verdict,
} from './protocol.js';

export const PROBE_TEXT =
  'The harbour closed at noon because of the storm, and the ferry company told its passengers to wait. ' +
  'What is this report about? Some said weather, others said travel, and a few thought of business.';

/** The paths that share nothing between texts. */
const SLOWER_PATHS: Partial<Record<Path, string>> = {
  batches: 'in batches of whole texts',
  alone: 'one text at a time',
};

type Scores = Pick<ScoredTree, 'logprobs' | 'top'>;

/** A model in the engine's memory. */
export class LoadedModel extends LoadedTokenizer {
  readonly warnings: string[];
  /** The most tokens in one forward pass. It shrinks when memory runs out. */
  passTokens: number;
  readonly windows: number[];
  /** What the probe found for texts past each window, and under 0 for shorter ones. */
  private readonly verdicts = new Map<number, Promise<Verdict>>();
  /** The time that the engine has spent scoring. */
  busySeconds = 0;
  /** What the probe measured as the model loaded. */
  rounding: Verdict['rounding'] = null;

  private constructor(
    process: EngineProcess,
    pin: Pin,
    loaded: Loaded,
    private readonly log: Log,
  ) {
    super(process, pin, loaded);
    this.passTokens = loaded.passTokens;
    this.windows = loaded.windows;
    this.warnings = loaded.warnings.map((warning) => `${pin.id} ${warning}`);
  }

  static async load(process: EngineProcess, pin: Pin, rates: ProductRates, log: Log): Promise<LoadedModel> {
    const loaded = await process.call('load', {
      ...sourceOf(pin),
      dtype: pin.dtype,
      parameters: pin.parameters,
      rates,
    });
    const model = new LoadedModel(process, pin, loaded, log);
    for (const warning of model.warnings) log.warn(warning);
    model.rounding = (await (pin.encoderDecoder ? model.probeAnswers() : model.verdictPast(0))).rounding;
    return model;
  }

  /** Scores a tree by the fastest path that is exact for it. */
  async score(tree: FlatTree): Promise<ScoredTree> {
    // A text's last token is no node, so the model never reads it, and it needs no position.
    const longest = tree.depths.reduce((most, depth) => Math.max(most, depth)) + 1;
    const { id, window = Infinity } = this.pin;
    if (longest > window) {
      const note = `${id}: texts of more than ${window} tokens can't share their starts, and are scored one at a time.`;
      return { ...(await this.scoreBy('alone', tree)), note };
    }
    // A model might count its window in a pass's nodes, and not along a text.
    const reach = Math.min(tree.tokens.length, longest + this.passTokens);
    const { path, fault } = await this.verdictPast(this.windows.findLast((size) => size < reach) ?? 0);
    const slower = SLOWER_PATHS[path];
    const note =
      slower &&
      `${id} is scored ${slower}, which is exact but slower. The faster way failed its probe: ${fault}`;
    return { ...(await this.scoreBy(path, tree)), note };
  }

  /** Probes past a window only once a tree reaches that far, since a window may be thousands of tokens long. */
  verdictPast(window: number): Promise<Verdict> {
    const verdict = this.verdicts.get(window) ?? this.probe(window);
    this.verdicts.set(window, verdict);
    verdict.catch(() => this.verdicts.delete(window));
    return verdict;
  }

  /**
   * An encoder-decoder's log-probability of each token of each context's answers, in their order. With `wantsTop`,
   * `top` has a flag for each of the same tokens.
   */
  async scoreAnswers(contexts: number[][], answers: number[][][], wantsTop = false): Promise<Scores> {
    const reply = await this.withinMemory((passTokens) =>
      this.process.call('score_answers', { contexts, answers, pass_tokens: passTokens, wants_top: wantsTop }),
    );
    return this.scoresOf(reply);
  }

  private async probe(window: number): Promise<Verdict> {
    const shorter = window > 0 ? await this.verdictPast(0) : undefined;
    const [words] = await this.tokenize([PROBE_TEXT]);
    const verdict = await this.withinMemory((passTokens) =>
      this.process.call('probe', {
        sentence: [this.startToken, ...words],
        longest: Math.min(this.pin.positions, this.pin.window ?? Infinity),
        window,
        first_path: shorter?.path ?? 'tree',
        pass_tokens: passTokens,
      }),
    );
    return { ...verdict, fault: verdict.fault ?? shorter?.fault ?? null };
  }

  /** An encoder-decoder whose scores change with padding is given a single text in each pass. */
  private async probeAnswers(): Promise<Verdict> {
    const { contexts, answers } = await this.tokenizeSides(
      [PROBE_TEXT.slice(0, 30), PROBE_TEXT],
      [PROBE_TEXT],
    );
    const verdict = await this.withinMemory((passTokens) =>
      this.process.call('probe_answers', { contexts, answer: answers[0], pass_tokens: passTokens }),
    );
    if (verdict.path === 'alone') {
      this.passTokens = 1;
      this.warnings.push(
        `${this.pin.id} is scored one text at a time, which is exact but slower: padding changes its scores.`,
      );
    }
    return verdict;
  }

  async scoreBy(path: Path, tree: FlatTree): Promise<ScoredTree> {
    const columns = [tree.tokens, tree.depths, tree.ends, tree.edgeNodes, tree.edgeTokens].map((column) =>
      Buffer.from(column.buffer, column.byteOffset, column.byteLength).toString('base64'),
    );
    const reply = await this.withinMemory(
      (passTokens) =>
        this.process.call('score', {
          tree: columns,
          path,
          pass_tokens: passTokens,
          wants_top: tree.wantsTop,
        }),
      tree.tokens.length,
    );
    return { tokens: reply.tokens, ...this.scoresOf(reply) };
  }

  private scoresOf({ logprobs, top, seconds }: EncodedScores): Scores {
    this.busySeconds += seconds;
    const bytes = (encoded: string): Uint8Array => new Uint8Array(Buffer.from(encoded, 'base64'));
    return { logprobs: new Float32Array(bytes(logprobs).buffer), ...(top && { top: bytes(top) }) };
  }

  /** Makes a call that scores so many `tokens`. Out of memory, the passes are halved. */
  private async withinMemory<T>(call: (passTokens: number) => Promise<T>, tokens = Infinity): Promise<T> {
    for (;;) {
      const tried = this.passTokens;
      try {
        return await call(tried);
      } catch (error) {
        if (!(error instanceof EngineError) || error.kind !== 'memory') throw error;
        this.halvePasses(Math.min(tried, tokens));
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
