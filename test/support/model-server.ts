import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { hashValue } from '../../lib/hash.js';

/** Made-up log-probabilities for the tokens after the first. Each depends on the whole text up to it. */
export function madeUpLogprobs(tokens: number[], weights = 'a') {
  return tokens
    .slice(1)
    .map((_, at) => -1 - parseInt(hashValue([weights, tokens.slice(0, at + 2)]).slice(0, 2), 16) / 32);
}

/**
 * A stand-in on loopback for the model servers that can't run here, written from their sources, and for faults. A test
 * changes its fields as it goes. `fault` sees each request and the answer that is due, and may give another.
 */
export async function startModelServer(settings = {}) {
  const state = {
    style: 'vllm' as 'vllm' | 'sglang' | 'llama.cpp',
    models: [{ id: 'lab/model' }] as any[] | undefined,
    key: undefined as string | undefined,
    /** `adapter` is the name of the one that the server applies. */
    logprobsOf: (tokens, adapter?): any => madeUpLogprobs(tokens, adapter),
    /** What SGLang's /server_info says. */
    info: undefined as any,
    /** Whether vLLM's engine dies of so many tokens in flight. It then fails every request, until `dead` is cleared. */
    diesOf: (tokens) => tokens === Infinity,
    dead: false,
    deaths: 0,
    wordOf: (token) => `token_id:${token}`,
    fault: undefined as ((request: any, due: any) => any) | undefined,
    requests: [] as any[],
    mostInFlight: 0,
    ...settings,
  };

  const choiceOf = async (prompt, index, adapter) => {
    // llama.cpp's own server ignores `echo`, and answers in the form of a chat.
    if (state.style === 'llama.cpp')
      return { index, text: '.', logprobs: { content: [{ token: '.', logprob: -1 }] } };
    const tokens = [...prompt, 13].map(state.wordOf);
    const text_offset = tokens.map((_, at) =>
      state.style === 'sglang' ? -1 : tokens.slice(0, at).join('').length,
    );
    const token_logprobs = [null, ...(await state.logprobsOf(prompt, adapter)), -0.5];
    return {
      index,
      text: tokens.join(''),
      finish_reason: 'length',
      logprobs: { tokens, token_logprobs, text_offset },
    };
  };
  const answer = async ({ url, key, body, prompts }) => {
    const refusal = (status, message) => ({ status, body: { error: { message } } });
    if (state.key && key !== state.key) return refusal(401, `Wrong key: ${key}`);
    const isSglang = state.style === 'sglang';
    if (url === '/v1/models' && state.models)
      return {
        body: { object: 'list', data: state.models.map((model) => ({ owned_by: state.style, ...model })) },
      };
    if (url === '/server_info' && state.info) return { body: state.info };
    if (url !== '/v1/completions') return { status: 404, body: { detail: 'Not Found' } };
    // SGLang takes any name, and reads only what follows its first colon, as an adapter's.
    const name = isSglang ? /:(.*)/.exec(body.model)?.[1] : body.model;
    const listed = state.models?.find(({ id }) => id === name);
    if (name && state.models && !listed)
      return refusal(isSglang ? 400 : 404, `The model ${name} does not exist.`);
    const adapter = listed?.parent ? name : undefined;
    const { max_req_input_len: tooLong = Infinity, allow_auto_truncate: cuts } = state.info ?? {};
    if (cuts) prompts = prompts.map((prompt) => prompt.slice(0, tooLong));
    else if (prompts.some(({ length }) => length >= tooLong))
      return refusal(400, `Input length exceeds the maximum allowed length (${tooLong} tokens).`);
    if (!state.dead && state.diesOf(tokensInFlight)) [state.dead, state.deaths] = [true, state.deaths + 1];
    if (state.dead)
      return refusal(500, 'EngineCore encountered an issue. See stack trace (above) for the root cause.');
    if (!body.echo || !(body.logprobs >= 1) || !prompts.flat().every(Number.isInteger))
      return refusal(400, 'Bad request.');
    const usage = { prompt_tokens: prompts.flat().length, completion_tokens: prompts.length };
    return {
      body: { choices: await Promise.all(prompts.map((prompt, at) => choiceOf(prompt, at, adapter))), usage },
    };
  };

  let [inFlight, tokensInFlight] = [0, 0];
  const server = createServer(async (incoming, response) => {
    state.mostInFlight = Math.max(state.mostInFlight, ++inFlight);
    const body: any = incoming.method === 'POST' ? await json(incoming).catch(() => ({})) : {};
    const prompts = Array.isArray(body.prompt?.[0]) ? body.prompt : body.prompt ? [body.prompt] : [];
    const key = incoming.headers.authorization?.replace('Bearer ', '');
    const request = { url: incoming.url, key, body, prompts, time: Date.now() };
    state.requests.push(request);
    tokensInFlight += prompts.flat().length;
    const due = await answer(request);
    const { status = 200, headers = {}, body: reply = '' } = (await state.fault?.(request, due)) ?? due;
    inFlight--;
    tokensInFlight -= prompts.flat().length;
    response.writeHead(status, headers).end(typeof reply === 'string' ? reply : JSON.stringify(reply));
  });
  const listen = (port) => once(server.listen(port, '127.0.0.1'), 'listening');
  await listen(0);
  const { port } = server.address() as { port: number };
  return Object.assign(state, {
    endpoint: `http://127.0.0.1:${port}/v1`,
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
    restart: () => listen(port),
  });
}
