import { LRUCache } from 'lru-cache';
import type { OpenAI } from 'openai';
import { paraphraserKeyFor, type Key } from '../../lib/backends/server/keys.js';
import { codeOf, ExplainedError, InputError, messageOf } from '../../lib/errors.js';
import type { EndpointModel } from './plan.js';
import { PARAPHRASE_BRIEFING, type Request } from './requests.js';

const TIMEOUT_MS = 300_000;
const LONGEST_QUOTE = 300;
/** The address was right, or may well be: the connection broke, or the network is down. */
const PASSING_CODES = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN', 'ENETUNREACH', 'UND_ERR_SOCKET'];

/** OpenAI's newer models take only the first, and Mistral's API only the second. */
type LimitField = 'max_completion_tokens' | 'max_tokens';

/** The endpoints that have answered lately, with the field that each took. */
const answered = new LRUCache<string, LimitField>({ max: 100, ttl: 2 * TIMEOUT_MS });

/** Sends one request to an OpenAI-compatible server, with a key only if this process allows one for that address. */
export async function askEndpoint(
  model: EndpointModel,
  request: Request,
  signal?: AbortSignal,
): Promise<string> {
  const { OpenAI } = await import('openai');
  const key = paraphraserKeyFor(new URL(`${model.endpoint}/chat/completions`));
  const headers = {
    'Content-Type': 'application/json',
    ...(key && { Authorization: `Bearer ${key.value}` }),
  };
  const client = new OpenAI({
    baseURL: model.endpoint,
    // The SDK insists on a key, which a local server doesn't need.
    apiKey: key?.value ?? 'none',
    // It adds the environment's other OPENAI_ settings, which may be secrets too.
    fetch: key?.variable === 'OPENAI_API_KEY' ? undefined : (url, init) => fetch(url, { ...init, headers }),
    timeout: TIMEOUT_MS,
    logLevel: 'off',
  });
  const reply = await complete(client, model, request, signal).catch((error: unknown) => {
    if (error instanceof OpenAI.APIUserAbortError) throw error;
    if (error instanceof OpenAI.APIConnectionTimeoutError)
      throw new ExplainedError(`${model.endpoint} gave no answer in time.`);
    // fetch throws a TypeError where the connection breaks in the middle of an answer.
    if (error instanceof OpenAI.APIConnectionError || error instanceof TypeError)
      throw unreachable(model, error);
    if (error instanceof SyntaxError) throw notChatCompletion(model);
    throw error instanceof OpenAI.APIError ? refusal(model, error, key) : error;
  });
  const choice = reply?.choices?.[0];
  if (!choice?.message) throw notChatCompletion(model);
  if (!choice.message.content && choice.finish_reason === 'length') {
    throw new InputError(
      `${model.id} used up its tokens before it wrote anything. Give --paraphraser a model that doesn't reason first.`,
    );
  }
  return choice.message.content ?? '';
}

/** Tries the older name of the token limit where the request is refused as malformed. */
async function complete(
  client: OpenAI,
  model: EndpointModel,
  request: Request,
  signal?: AbortSignal,
): Promise<OpenAI.ChatCompletion> {
  const send = async (field: LimitField): Promise<OpenAI.ChatCompletion> => {
    const messages = [...PARAPHRASE_BRIEFING, { role: 'user' as const, content: request.text }];
    const reply = await client.chat.completions.create(
      { model: model.id, messages, [field]: request.limit },
      { signal },
    );
    answered.set(nameOf(model), field);
    return reply;
  };
  const known = answered.get(nameOf(model));
  if (known) return send(known);
  return send('max_completion_tokens').catch((first: Error & { status?: number }) => {
    if (first.status !== 400 && first.status !== 422) throw first;
    return send('max_tokens').catch((second: unknown) => {
      // A server that asks for the newer name refused the first request for another reason.
      throw messageOf(second).includes('max_completion_tokens') ? first : second;
    });
  });
}

function nameOf({ endpoint, id }: EndpointModel): string {
  return `${endpoint} ${id}`;
}

function notChatCompletion({ endpoint }: EndpointModel): Error {
  return new InputError(
    `${endpoint} didn't answer with a chat completion. Check --endpoint: most end in /v1.`,
  );
}

function unreachable(model: EndpointModel, error: Error): Error {
  const cause = innermostCause(error);
  const said = `Can't reach ${model.endpoint} (${cause.message || codeOf(cause)}).`;
  // A server that answered a moment ago, and now refuses connections, is restarting.
  const passing = PASSING_CODES.includes(codeOf(cause) ?? '') || answered.has(nameOf(model));
  return passing ? new ExplainedError(said) : new InputError(`${said} Check --endpoint.`);
}

function innermostCause(error: Error): Error {
  return error.cause instanceof Error ? innermostCause(error.cause) : error;
}

function refusal({ id, endpoint }: EndpointModel, error: Error, key?: Key): Error {
  const { status = 0, code } = error as { status?: number; code?: string };
  // Servers quote a key that they refuse, whole or in part.
  if (status === 401 || status === 403) {
    const problem = key
      ? `refused the key in ${key.variable}`
      : 'needs a key in OPENAI_API_KEY, and its own address in OPENAI_BASE_URL';
    return new InputError(
      `${endpoint} ${problem} (${status}). Set it for this command, or for the control worker if you use a Temporal server.`,
    );
  }
  const said = `${endpoint} answered "${messageOf(error).slice(0, LONGEST_QUOTE)}" for the model ${id}.`;
  const passing =
    status === 408 || (status === 429 && code !== 'insufficient_quota') || (status >= 500 && status !== 501);
  if (passing) return new ExplainedError(said);
  return new InputError(status === 429 ? said : `${said} Check --paraphraser and --endpoint.`);
}
