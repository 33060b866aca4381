import { setMaxListeners } from 'node:events';
import type { Fingerprint, ModelConfig } from '../../config/types.js';
import { range } from '../../lists.js';
import type { Cells } from '../../scoring/cells.js';
import type { Backend, Pin, Scored, Served } from '../backend.js';
import type { EngineOptions } from '../engine/engine.js';
import { scoreCells } from '../tokens/score-cells.js';
import { Connection, type ConnectionOptions, type Patience } from './connection.js';
import { findDialect, speak } from './dialects.js';
import { findListing, namesOnlyBase } from './listing.js';
import { Outage } from './outage.js';
import { distance, isSameModel, takeFingerprint, TOLERANCE } from './probe.js';
import { ServedModel } from './served-model.js';
import { decode, describeFiles, holdTokenizer, TokenizerEngines } from './tokenizers.js';
import { Traffic } from './traffic.js';

/** A wrong address should show soon. Once a server has answered, any outage is waited out. */
const PATIENCE = {
  check: { answer: 30, unreachable: 0, busy: 0 },
  pin: { answer: 120, unreachable: 5, busy: 1800 },
  score: { answer: 600, unreachable: Infinity, busy: Infinity },
};
/** A short text on a near server makes it seem faster than it is with many. */
const MOST_TOKENS_PER_SECOND = 1000;
/** An adapter that changes the probe's values by less than this is not applied. */
const NO_EFFECT = 1e-5;
/** Ids that every vocabulary has. */
const ANY_TOKENS = range(12).map((index) => 100 + index);

export type ServersOptions = EngineOptions & Pick<ConnectionOptions, 'onWait'>;

/** The backend for models on servers with OpenAI's completions route. It loads their tokenizers, and no weights. */
export class Servers implements Backend {
  private readonly tokenizers: TokenizerEngines;
  private readonly outages = new Map<string, Outage>();
  private readonly traffic = new Map<string, Traffic>();
  private lastShardEnd = 0;

  constructor(private readonly options: ServersOptions) {
    this.tokenizers = new TokenizerEngines(options);
  }

  pin(model: ModelConfig, earlier?: Pin, signal?: AbortSignal): Promise<Pin> {
    const { id, endpoint = '' } = model;
    return this.tokenizers.using(model, (engine) =>
      this.connected({ id, endpoint }, PATIENCE.pin, signal, async (connection) => {
        const { pin, probe } = await describeFiles(engine, model);
        const { name, base, positions = pin.positions, longestPrompt } = await findListing(connection, model);
        const dialect = await findDialect(connection, name, probe.tokens);
        const decodeTexts = async (texts: number[][]): Promise<string[]> =>
          decode(await holdTokenizer(engine, pin), texts);
        const measure = (own: string): ReturnType<typeof takeFingerprint> =>
          takeFingerprint(connection, speak(dialect, connection, own, decodeTexts), probe);
        const { seconds, ...measured } = await measure(name);
        const ofBase = base === undefined ? undefined : await measure(base);
        if (ofBase && distance(measured.logprobs, ofBase.logprobs) < NO_EFFECT) {
          throw connection.unusable(
            `gives the adapter ${JSON.stringify(name)} the very scores of its base, so it doesn't apply it. ` +
              `See the server's log. SGLang applies it for servedName: "${base}:ADAPTER".`,
          );
        }
        const fingerprint = knownFingerprint(connection, { measured, ofBase }, model, earlier);
        return {
          ...pin,
          positions,
          device: 'server',
          noSharing: true,
          tokensPerSecond: Math.min(Math.ceil(probe.tokens.length / seconds), MOST_TOKENS_PER_SECOND),
          server: { endpoint, name, dialect, probe: probe.tokens, fingerprint, longestPrompt },
        };
      }),
    );
  }

  score(pin: Pin, cells: Cells, signal?: AbortSignal): Promise<Scored> {
    const { id, server } = pin;
    if (!server) throw new Error(`${id} was not pinned on a server.`);
    const { endpoint, name } = server;
    const answer = Number(process.env.SPELLSWEEP_STALL_SECONDS) || PATIENCE.score.answer;
    return this.tokenizers.using(pin, (engine) =>
      this.connected({ id, endpoint }, { ...PATIENCE.score, answer }, signal, async (connection) => {
        const traffic = await this.trafficFor(connection, server);
        const model = new ServedModel(await holdTokenizer(engine, pin), pin, server, connection, traffic);
        const began = Date.now();
        const scoreAndCheck = async (): ReturnType<typeof scoreCells> => {
          const scored = await scoreCells(model, cells, signal);
          // Afterwards, so that a server that came back with another model leaves no cell.
          await model.checkUnchanged();
          return scored;
        };
        const scored = await Promise.race([scoreAndCheck(), traffic.failed(connection.options.signal)]);
        // Shards overlap, and each counts only the time since the last one ended.
        const seconds = (Date.now() - Math.max(began, this.lastShardEnd)) / 1000;
        this.lastShardEnd = Date.now();
        const metadata = { device: endpoint, served_name: name, engine_seconds: seconds.toFixed(4) };
        return { ...scored, metadata };
      }),
    );
  }

  /** Fetches a model's tokenizer and settings into the Hugging Face cache, and gives their revision. It asks no server. */
  download(model: ModelConfig): Promise<string> {
    return this.tokenizers.using(model, async (engine) => {
      const { pin } = await describeFiles(engine, model);
      await holdTokenizer(engine, pin);
      return pin.revision;
    });
  }

  /** Tries a model's address, key and name, and whether its server echoes. It needs no Python, and gives the name. */
  check(model: ModelConfig): Promise<string> {
    const { id, endpoint = '' } = model;
    return this.connected({ id, endpoint }, PATIENCE.check, undefined, async (connection) => {
      const { name } = await findListing(connection, model);
      await findDialect(connection, name, ANY_TOKENS);
      return name;
    });
  }

  close(): Promise<void> {
    return this.tokenizers.close();
  }

  /** It also refuses a stored pin whose name may not give this model's scores. */
  private async trafficFor(connection: Connection, { endpoint, name, doubt }: Served): Promise<Traffic> {
    const key = JSON.stringify([endpoint, name]);
    const isKnown = (): boolean => this.traffic.has(key) && !this.traffic.get(key)?.failure;
    if (doubt || (!isKnown() && (await namesOnlyBase(connection, name)))) {
      throw connection.unusable(
        `may give another model's scores for the name ${JSON.stringify(name)}, which this run began with. ` +
          'Repeat the command that began it, in place of `resume`.',
      );
    }
    const traffic = (isKnown() && this.traffic.get(key)) || new Traffic();
    this.traffic.set(key, traffic);
    return traffic;
  }

  /** No request outlives the work: after one has failed, the others may be waiting. */
  private async connected<T>(
    target: Pick<ConnectionOptions, 'id' | 'endpoint'>,
    patience: Patience,
    cancelled: AbortSignal | undefined,
    work: (connection: Connection) => Promise<T>,
  ): Promise<T> {
    const { log, onWait } = this.options;
    const outage = this.outages.get(target.endpoint) ?? new Outage(target.endpoint, log);
    this.outages.set(target.endpoint, outage);
    const ended = new AbortController();
    const signal = AbortSignal.any([ended.signal, ...(cancelled ? [cancelled] : [])]);
    setMaxListeners(0, signal);
    try {
      return await work(new Connection({ ...target, outage, patience, signal, onWait }));
    } finally {
      ended.abort();
    }
  }
}

/** A fingerprint identifies cells, so an earlier one is kept for as long as the server's values agree with it. */
function knownFingerprint(
  connection: Connection,
  { measured, ofBase }: { measured: Fingerprint; ofBase?: Fingerprint },
  model: ModelConfig,
  earlier?: Pin,
): Fingerprint {
  // An adapter may differ from its base by less than any tolerance.
  const isBase = ({ logprobs }: Fingerprint): boolean =>
    !!ofBase && distance(logprobs, ofBase.logprobs) < distance(logprobs, measured.logprobs);
  const agrees = (known: Fingerprint, tolerance: number): boolean =>
    isSameModel(known, measured, tolerance) && !isBase(known);
  if (model.fingerprint) {
    if (agrees(model.fingerprint, TOLERANCE.withinRun)) return model.fingerprint;
    throw connection.unusable(
      'serves another model than the one that the run used. Serve that again, or repeat that run with this one.',
    );
  }
  const last = earlier?.server?.fingerprint;
  return last && agrees(last, TOLERANCE.betweenRuns) ? last : measured;
}
