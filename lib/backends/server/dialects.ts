import type { Dialect } from '../backend.js';
import { echoesOfTokens, NoEcho, type AskEchoes, type Echo } from './completions.js';
import { BadReply, MOST_TRIES, type Connection } from './connection.js';
import { takesText, TextPrompts, type Decode } from './text-prompts.js';

/** A passing fault must not cost a server its batches. */
const BATCH_TRIES = 3;
const WORKING_SERVERS =
  "Serve the model with vLLM, SGLang or llama-cpp-python. llama.cpp's own server, Ollama, TGI, `transformers serve` and OpenAI's API can't score a prompt.";

export function speak(dialect: Dialect, connection: Connection, name: string, decode: Decode): AskEchoes {
  return dialect === 'text'
    ? new TextPrompts(connection, name, decode).echoes
    : echoesOfTokens(connection, name, dialect === 'batches');
}

/** The fastest form of request in which a server gives a prompt's log-probabilities. It refuses one that has none. */
export async function findDialect(connection: Connection, name: string, prompt: number[]): Promise<Dialect> {
  const batch = [prompt, prompt.slice(0, -3)];
  const inBatch = await connection.attempt(() => echoesOfTokens(connection, name, true)(batch), BATCH_TRIES);
  if (!(inBatch instanceof BadReply)) return 'batches';
  const askAlone = (): Promise<Echo[]> => echoesOfTokens(connection, name, false)([prompt]);
  if (!((await connection.attempt(askAlone, 1)) instanceof BadReply)) return 'single';
  if (await takesText(connection, name)) return 'text';
  const alone = await connection.attempt(askAlone, inBatch.status ? MOST_TRIES : 1);
  if (!(alone instanceof BadReply)) return 'single';
  throw connection.unusable(explain(inBatch.status ? alone : inBatch));
}

export function explain(fault: BadReply): string {
  if (fault instanceof NoEcho) return `ignores \`echo\`: it ${fault.message}. ${WORKING_SERVERS}`;
  if (fault.status === 404 || fault.status === 405)
    return `${fault.message}. Check the model's name, and the address: most end in /v1.`;
  return `${fault.message}, when it was asked to echo a prompt's log-probabilities. ${WORKING_SERVERS}`;
}
