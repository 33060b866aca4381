import { z } from 'zod';
import { sumOf } from '../../lists.js';
import { BadReply, type Connection } from './connection.js';

/** vLLM writes minus infinity as this. */
const CLIPPED = -9999;
/** A token that is certain may come out just above zero. */
const ROUNDING = 1e-3;

const choiceSchema = z.object({
  index: z.int().nullish(),
  logprobs: z
    .object({
      token_logprobs: z.array(z.unknown()).nullish(),
      tokens: z.array(z.unknown()).nullish(),
      top_logprobs: z.array(z.unknown()).nullish().catch(undefined),
    })
    .nullish(),
});
const completionSchema = z.object({
  choices: z.array(choiceSchema),
  usage: z.object({ prompt_tokens: z.number().nullish() }).nullish(),
});

/** What a server says of a prompt. Neither list has the start token, which has no probability. */
export interface Echo {
  logprobs: number[];
  /** The tokens as the server spells them, where it does. */
  words: string[];
  /** Whether each is the model's top token, where the server tells. */
  top?: boolean[];
}

/** Asks a server for the log-probabilities of texts, each given as its tokens from the start token on. */
export type AskEchoes = (prompts: number[][]) => Promise<Echo[]>;

/** The reply has no log-probabilities for the prompt, whatever its status says. */
export class NoEcho extends BadReply {}

export interface Completion {
  /** In the order of the prompts. */
  choices: { values: unknown[]; words: string[]; rivals: unknown[] }[];
  promptTokens?: number;
}

/** One request to the completions route. SGLang echoes only with `logprobs` from 1, and not all take 0 new tokens. */
export async function complete(connection: Connection, request: object, prompts = 1): Promise<Completion> {
  const body = { echo: true, logprobs: 1, max_tokens: 1, temperature: 0, ...request };
  const reply = completionSchema.safeParse(await connection.ask('completions', body)).data;
  if (!reply) throw new BadReply("didn't answer with a completion");
  // With several prompts, only its index says which one a choice belongs to.
  const choices = reply.choices.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0));
  if (choices.length !== prompts || choices.some(({ index }, at) => (index ?? 0) !== at))
    throw new BadReply("didn't answer each prompt once");
  return {
    choices: choices.map(({ logprobs }) => ({
      values: logprobs?.token_logprobs ?? [],
      words: (logprobs?.tokens ?? []).map(String),
      rivals: logprobs?.top_logprobs ?? [],
    })),
    promptTokens: reply.usage?.prompt_tokens ?? undefined,
  };
}

export function checkedLogprob(value: unknown): number {
  if (typeof value === 'number' && value > CLIPPED && value < ROUNDING) return value;
  const shown = typeof value === 'number' || value === null ? String(value) : 'no number';
  throw new BadReply(`gave ${shown} as a log-probability`);
}

/** Sends token ids: as a list of prompts where the server takes `many`, and else one prompt alone. */
export function echoesOfTokens(connection: Connection, model: string, many: boolean): AskEchoes {
  return async (prompts) => {
    const prompt = many ? prompts : prompts[0];
    const { choices, promptTokens = 0 } = await complete(connection, { model, prompt }, prompts.length);
    const added = new BadReply('read more tokens than it was sent, as if it added a start token');
    const sent = sumOf(prompts, ({ length }) => length);
    if (promptTokens > sent) throw added;
    return choices.map(({ values, words, rivals }, at) => {
      const { length } = prompts[at];
      if (values.length < length)
        throw new NoEcho(`gave ${values.length} log-probabilities for a prompt of ${length} tokens`);
      // With SGLang's --allow-auto-truncate, the token that it writes would pass for the one that it cut off.
      if (values.length === length && promptTokens > 0 && promptTokens < sent)
        throw new BadReply('cut a prompt short');
      // One more is the token that the server wrote itself.
      if (values.length > length + 1) throw added;
      const logprobs = values.slice(1, length).map(checkedLogprob);
      return { logprobs, words: words.slice(1, length), top: topFlags(logprobs, rivals.slice(1, length)) };
    });
  };
}

/** `rivals` has, for each token, the likeliest ones in its place with their values. */
function topFlags(logprobs: number[], rivals: unknown[]): boolean[] | undefined {
  const best = rivals.map((own) => Math.max(...Object.values(own ?? {}).map(Number)));
  if (best.length < logprobs.length || !best.every(Number.isFinite)) return undefined;
  return logprobs.map((logprob, at) => logprob >= best[at]);
}

/** A token's ASCII letters, which stay the same however a server writes spaces and parts of characters. */
export function lettersOf(word: string): string {
  return word.replace(/[^a-z]/gi, '');
}
