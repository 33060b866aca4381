import { z } from 'zod';
import { InputError } from '../../errors.js';
import { checkedLogprob, complete, lettersOf, NoEcho, type AskEchoes, type Echo } from './completions.js';
import { BadReply, type Connection } from './connection.js';

const TOKENIZE_ROUTE = '../extras/tokenize';
const tokensSchema = z.object({ tokens: z.array(z.int()) });

/** Lifts a token above all others, and drops it again once it has been written. */
const [FORCING_BIAS, RELEASING_PENALTY] = [1000, 1e9];

/** Turns lists of tokens back into texts, with their special tokens. */
export type Decode = (texts: number[][]) => Promise<string[]>;

/** Whether this is llama-cpp-python's server, which alone has that route. */
export async function takesText(connection: Connection, model: string): Promise<boolean> {
  if (!connection.options.endpoint.endsWith('/v1')) return false;
  return Array.isArray(await connection.attempt(() => tokenize(connection, model, 'a'), 1));
}

async function tokenize(connection: Connection, model: string, input: string): Promise<number[]> {
  const reply = tokensSchema.safeParse(await connection.ask(TOKENIZE_ROUTE, { model, input })).data;
  if (!reply) throw new BadReply("didn't answer with tokens");
  return reply.tokens;
}

/**
 * Asks llama-cpp-python's server, which takes one text a request and no token ids. A text is sent only once the
 * server has shown that it makes our tokens of it. Its echo leaves out every start token, and blanks the first value.
 */
export class TextPrompts {
  private readonly checkedStarts = new Set<number>();
  /** By the start token and the token after it. */
  private readonly firstLogprobs = new Map<string, number>();

  constructor(
    private readonly connection: Connection,
    private readonly model: string,
    private readonly decode: Decode,
  ) {}

  readonly echoes: AskEchoes = async ([prompt]) => [await this.echo(prompt)];

  private async echo(prompt: number[]): Promise<Echo> {
    const [start, ...tokens] = prompt;
    const [startText, firstWord, body] = await this.decode([[start], tokens.slice(0, 1), tokens]);
    await this.checkTokens(prompt, startText, body);
    await this.checkStart(start, startText);
    const { choices, promptTokens } = await this.complete({ prompt: startText + body });
    if (promptTokens !== prompt.length) throw new BadReply('read other tokens than it said it would');
    const [{ values, words }] = choices;
    const echoed = tokens.filter((token) => token !== start).length;
    if (values.length < echoed)
      throw new NoEcho(`gave ${values.length} log-probabilities for ${echoed} tokens`);
    const first = await this.firstLogprob(startText, tokens[0], firstWord);
    const rest = [first, ...values.slice(1)].values();
    // Only a chat's template repeats the start token, and no measurement counts a template's special tokens.
    const logprobs = tokens.map((token) => (token === start ? 0 : checkedLogprob(rest.next().value)));
    return { logprobs, words: words.slice(0, echoed) };
  }

  private async checkTokens(prompt: number[], startText: string, body: string): Promise<void> {
    const tokens = await tokenize(this.connection, this.model, startText + body);
    if (tokens.join() === prompt.join()) return;
    if (tokens.slice(1).join() === prompt.join()) {
      throw this.connection.unusable(
        'adds a start token of its own. Start it with --kv_overrides tokenizer.ggml.add_bos_token=bool:false.',
      );
    }
    const { id, endpoint } = this.connection.options;
    throw new InputError(
      `${endpoint} takes only texts, and makes other tokens of ${JSON.stringify(body.slice(0, 100))} than the ` +
        `tokenizer of ${id} does. Check that it serves that model. vLLM and SGLang take the tokens themselves.`,
    );
  }

  /** After any other token than the GGUF file's start token, the server gives each token its neighbour's value. */
  private async checkStart(start: number, startText: string): Promise<void> {
    if (this.checkedStarts.has(start)) return;
    const [first] = (await this.complete({ prompt: `${startText}A` })).choices[0].words;
    if (first?.trim() !== 'A') {
      const { id, endpoint } = this.connection.options;
      throw new InputError(
        `${endpoint} can't score the texts of ${id} that start with ${startText}: llama-cpp-python's echo is right ` +
          "only after the GGUF file's own start token. Serve the model with vLLM or SGLang.",
      );
    }
    this.checkedStarts.add(start);
  }

  /** Makes the server write the first token, whose value it then reports without the bias. */
  private async firstLogprob(startText: string, token: number, word: string): Promise<number> {
    const known = this.firstLogprobs.get(`${startText} ${token}`);
    if (known !== undefined) return known;
    const { choices } = await this.complete({
      prompt: startText,
      echo: false,
      logit_bias: { [token]: FORCING_BIAS },
      // The server writes on until a character is whole, and would repeat a part of one without end.
      repeat_penalty: RELEASING_PENALTY,
    });
    const [{ values, words }] = choices;
    // It spells a special token as nothing.
    if (words[0] && lettersOf(words[0]) !== lettersOf(word)) throw new BadReply('ignored logit_bias');
    const logprob = checkedLogprob(values[0]);
    this.firstLogprobs.set(`${startText} ${token}`, logprob);
    return logprob;
  }

  private complete(request: object): ReturnType<typeof complete> {
    return complete(this.connection, { model: this.model, ...request });
  }
}
