import { onTestFinished } from 'vitest';
import { Connection } from '../../../../lib/backends/server/connection.js';
import { Outage } from '../../../../lib/backends/server/outage.js';
import { startModelServer } from '../../../support/model-server.js';

/** A stand-in server for one test, and a connection to it that repeats a bad reply without pausing. */
export async function connected(settings = {}, patience = {}) {
  const server = await startModelServer(settings);
  const cancel = new AbortController();
  onTestFinished(async () => {
    cancel.abort();
    await server.stop();
  });
  const [messages, waits]: any[][] = [[], []];
  const keep = (text) => void messages.push(text);
  const connection = new Connection({
    id: 'lab/model',
    endpoint: server.endpoint,
    outage: new Outage(server.endpoint, { info: keep, warn: keep }),
    patience: { answer: 60, unreachable: Infinity, busy: Infinity, ...patience },
    signal: cancel.signal,
    onWait: (note) => void waits.push(note),
  });
  connection.mayRepeat = async (tries, most) => tries < most;
  return { server, connection, messages, waits, cancel };
}

/** A fault that changes each choice's log-probabilities. */
export const inChoices = (change) => (_, due) =>
  void due.body.choices?.forEach(({ logprobs }) => change(logprobs));
