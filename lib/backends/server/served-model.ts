import pMap from 'p-map';
import { InputError, PermanentError } from '../../errors.js';
import { inBatches, sumOf } from '../../lists.js';
import type { Pin, Served } from '../backend.js';
import { LoadedTokenizer } from '../engine/loaded-tokenizer.js';
import type { TreeScorer } from '../tokens/score-cells.js';
import type { FlatTree, ScoredTree } from '../tokens/token-tree.js';
import type { AskEchoes, Echo } from './completions.js';
import { BadReply, MOST_TRIES, type Connection } from './connection.js';
import { explain, speak } from './dialects.js';
import { leavesOf } from './leaves.js';
import { isSameModel, TOLERANCE } from './probe.js';
import { decode, type HeldTokenizer } from './tokenizers.js';

const REQUESTS_IN_FLIGHT = 4;
/** A request ends at either size. A server holds a row of logits for every token whose value it echoes. */
const REQUEST = { tokens: 4096, prompts: 32 };
const QUOTED_TOKENS = 40;

/** A model on a server, for the time of one shard. */
export class ServedModel extends LoadedTokenizer implements TreeScorer {
  private readonly ask: AskEchoes;

  constructor(
    private readonly held: HeldTokenizer,
    pin: Pin,
    private readonly server: Served,
    private readonly connection: Connection,
  ) {
    // The token that the server writes after a text takes a position too.
    super(held.process, { ...pin, positions: pin.positions - 1 }, held.facts);
    this.ask = speak(server.dialect, connection, server.name, (texts) => decode(held, texts));
  }

  /** Sends a prompt for each leaf. */
  async score(tree: FlatTree): Promise<ScoredTree> {
    const prompts = leavesOf(tree);
    const requests = Math.max(
      1,
      Math.floor(Number(process.env.SPELLSWEEP_SERVER_REQUESTS) || REQUESTS_IN_FLIGHT),
    );
    const most =
      this.server.dialect === 'batches' ? Math.min(REQUEST.prompts, Math.ceil(prompts.length / requests)) : 1;
    const echoes = await pMap(
      inBatches(prompts, ({ tokens }) => tokens.length, REQUEST.tokens, most),
      ({ from, to }) => this.echoes(prompts.slice(from, to).map(({ tokens }) => tokens)),
      { concurrency: requests },
    );
    // In the leaves' order, so that the value of a shared edge doesn't depend on which answer came last.
    const logprobs = new Float32Array(tree.edgeNodes.length);
    echoes.flat().forEach((echo, leaf) => {
      prompts[leaf].edges.forEach((edge, at) => (logprobs[edge] = echo.logprobs[at]));
    });
    return { logprobs, tokens: sumOf(prompts, ({ tokens }) => tokens.length) };
  }

  /** Waits until the server scores the probe text, and refuses it unless it does so as it did for the pin. */
  async checkUnchanged(): Promise<void> {
    const { probe, fingerprint } = this.server;
    const { logprobs } = await this.echoOfProbe(probe);
    if (isSameModel(fingerprint, { logprobs, noise: 0 }, TOLERANCE.withinRun)) return;
    throw this.connection.unusable(
      'serves another model than when the run began. Serve that again and `resume`, or use `run` to score this one.',
    );
  }

  /** A server error on the probe is no text's fault, and is waited out like any outage. */
  private async echoOfProbe(probe: number[]): Promise<Echo> {
    for (;;) {
      const reply = await this.connection.attempt(() => this.ask([probe]), MOST_TRIES);
      if (!(reply instanceof BadReply)) return reply[0];
      if (!reply.status || reply.isRefusal) throw this.connection.unusable(explain(reply));
      this.connection.wait('busy', reply.message);
    }
  }

  /** A request that fails is halved: it may have been too large, or one of its texts at fault. */
  private async echoes(prompts: number[][]): Promise<Echo[]> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.ask(prompts);
      } catch (error) {
        if (!(error instanceof BadReply)) throw error;
        if (prompts.length > 1) break;
        // Only while the server answers other texts does a failure count against this one.
        await this.checkUnchanged();
        if (error.isRefusal || !(await this.connection.mayRepeat(tries, MOST_TRIES)))
          throw await this.failureOn(prompts[0], error);
      }
    }
    const half = Math.ceil(prompts.length / 2);
    return [...(await this.echoes(prompts.slice(0, half))), ...(await this.echoes(prompts.slice(half)))];
  }

  private async failureOn(prompt: number[], fault: BadReply): Promise<Error> {
    const [ending] = await decode(this.held, [prompt.slice(1).slice(-QUOTED_TOKENS)]);
    const said =
      `${this.pin.id}: ${this.server.endpoint} ${fault.message} for a text of ${prompt.length} tokens that ends in ` +
      `${JSON.stringify(ending)}.`;
    return fault.isRefusal
      ? new InputError(`${said} If the text is too long for the server, lower maxInputTokens.`)
      : new PermanentError(
          `${said} It does so each time, while it scores other texts. See the server's log.`,
        );
  }
}
