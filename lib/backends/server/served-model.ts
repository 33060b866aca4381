import pMap from 'p-map';
import { InputError, PermanentError } from '../../errors.js';
import { inBatches, sumOf } from '../../lists.js';
import type { Pin, Served } from '../backend.js';
import { LoadedTokenizer } from '../engine/loaded-tokenizer.js';
import type { TreeScorer } from '../tokens/score-cells.js';
import type { FlatTree, ScoredTree } from '../tokens/token-tree.js';
import type { AskEchoes, Echo } from './completions.js';
import { BadReply, Connection, MOST_TRIES, NoReply } from './connection.js';
import { explain, speak } from './dialects.js';
import { leavesOf } from './leaves.js';
import { isSameModel, TOLERANCE } from './probe.js';
import { decode, type HeldTokenizer } from './tokenizers.js';
import type { Traffic } from './traffic.js';

const REQUESTS_IN_FLIGHT = 4;
const REQUEST_PROMPTS = 32;
/** A text that is no longer than others which the server has scored may be sent this often as it goes down. */
const MOST_CRASHES = 3;
const QUOTED_TOKENS = 40;

/** A model on a server, for the time of one shard. */
export class ServedModel extends LoadedTokenizer implements TreeScorer {
  private readonly ask: AskEchoes;
  private readonly askOnce: AskEchoes;

  constructor(
    private readonly held: HeldTokenizer,
    pin: Pin,
    private readonly server: Served,
    private readonly connection: Connection,
    private readonly traffic: Traffic,
  ) {
    // The token that the server writes after a text takes a position too.
    super(held.process, { ...pin, positions: server.longestPrompt ?? pin.positions - 1 }, held.facts);
    const through = (own: Connection): AskEchoes =>
      speak(server.dialect, own, server.name, (texts) => decode(held, texts));
    this.ask = through(connection);
    this.askOnce = through(new Connection({ ...connection.options, sendsOnce: true }));
  }

  /** Sends a prompt for each leaf. */
  async score(tree: FlatTree): Promise<ScoredTree> {
    const prompts = leavesOf(tree);
    const requests = Math.max(
      1,
      Math.floor(Number(process.env.SPELLSWEEP_SERVER_REQUESTS) || REQUESTS_IN_FLIGHT),
    );
    const most =
      this.server.dialect === 'batches' ? Math.min(REQUEST_PROMPTS, Math.ceil(prompts.length / requests)) : 1;
    const echoes = await pMap(
      inBatches(prompts, ({ tokens }) => tokens.length, this.traffic.requestTokens, most),
      ({ from, to }) => this.echoes(prompts.slice(from, to).map(({ tokens }) => tokens)),
      { concurrency: requests },
    );
    // In the leaves' order, so that the value of a shared edge doesn't depend on which answer came last.
    const logprobs = new Float32Array(tree.edgeNodes.length);
    const top = new Uint8Array(logprobs.length);
    const all = echoes.flat();
    all.forEach((echo, leaf) => {
      prompts[leaf].edges.forEach((edge, at) => {
        if (edge < 0) return;
        logprobs[edge] = echo.logprobs[at];
        top[edge] = Number(echo.top?.[at]);
      });
    });
    const knowsTop = tree.wantsTop && all.every((echo) => echo.top);
    return {
      logprobs,
      top: knowsTop ? top : undefined,
      tokens: sumOf(prompts, ({ tokens }) => tokens.length),
    };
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
  private async echoes(prompts: number[][], alone = false): Promise<Echo[]> {
    let [tries, crashes] = [0, 0];
    while (prompts.length === 1 || tokensIn(prompts) <= this.traffic.requestTokens) {
      const reply = await this.send(prompts, alone);
      if (!(reply instanceof BadReply)) return reply;
      if (await this.isDownAfter(reply)) {
        if (!alone) return this.oneByOne(prompts);
        if (++crashes < MOST_CRASHES && prompts[0].length <= this.traffic.longestScored) continue;
        throw this.traffic.fail(await this.crashOn(prompts[0], reply));
      }
      if (prompts.length > 1) break;
      // Only while the server answers other texts does a failure count against this one.
      await this.checkUnchanged();
      if (reply.isRefusal || !(await this.connection.mayRepeat(++tries, MOST_TRIES)))
        throw await this.failureOn(prompts[0], reply);
    }
    const half = Math.ceil(prompts.length / 2);
    return [...(await this.echoes(prompts.slice(0, half))), ...(await this.echoes(prompts.slice(half)))];
  }

  /** Finds out whether one of the texts that were in flight when the server went down ends it by itself. */
  private async oneByOne(prompts: number[][]): Promise<Echo[]> {
    const echoes: Echo[] = [];
    for (const prompt of prompts) echoes.push(...(await this.echoes([prompt], true)));
    return echoes;
  }

  private async send(prompts: number[][], alone: boolean): Promise<Echo[] | BadReply> {
    const { traffic } = this;
    const request = async (): Promise<Echo[]> => {
      traffic.throwIfFailed();
      // The text is to blame only if the server was well before it came.
      if (alone) await this.checkUnchanged();
      traffic.throwIfFailed();
      const echoes = await this.askOnce(prompts);
      traffic.longestScored = Math.max(traffic.longestScored, ...prompts.map(({ length }) => length));
      return echoes;
    };
    const size = { tokens: tokensIn(prompts), alone, signal: this.connection.options.signal };
    return this.connection.attempt(() => traffic.send(size, request), 1);
  }

  private async isDownAfter(fault: BadReply): Promise<boolean> {
    if (fault.isCrash) return true;
    const mayBeDown = (reply: unknown): boolean =>
      reply instanceof NoReply || (reply instanceof BadReply && !!reply.status && !reply.isRefusal);
    return (
      mayBeDown(fault) && mayBeDown(await this.connection.attempt(() => this.askOnce([this.server.probe]), 1))
    );
  }

  /** It ends the model, and not only the shard, since other shards have texts as long. */
  private async crashOn(prompt: number[], fault: BadReply): Promise<Error> {
    return this.connection.unusable(
      `went down each time that it was sent ${await this.quote(prompt)}. It ${fault.message}. Echoing takes ` +
        'memory that vLLM does not set aside: start it with a lower --gpu-memory-utilization or ' +
        '--max-num-batched-tokens and `resume`, or lower maxInputTokens.',
    );
  }

  private async failureOn(prompt: number[], fault: BadReply): Promise<Error> {
    const said = `${this.pin.id}: ${this.server.endpoint} ${fault.message} for ${await this.quote(prompt)}.`;
    return fault.isRefusal
      ? new InputError(`${said} If the text is too long for the server, lower maxInputTokens.`)
      : new PermanentError(
          `${said} It does so each time, while it scores other texts. See the server's log.`,
        );
  }

  private async quote(prompt: number[]): Promise<string> {
    const [ending] = await decode(this.held, [prompt.slice(1).slice(-QUOTED_TOKENS)]);
    return `a text of ${prompt.length} tokens that ends in ${JSON.stringify(ending)}`;
  }
}

function tokensIn(prompts: number[][]): number {
  return sumOf(prompts, ({ length }) => length);
}
