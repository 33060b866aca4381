import { Worker } from '@temporalio/worker';
import { packagePath } from '../../lib/paths.js';
import { clientConverter } from '../../workers/sealing.js';

export const SAVED_HISTORIES = packagePath('test/fixtures/histories');

/** Replays histories against the built workflows, and gives what went wrong. */
export async function replay(histories) {
  const options = { workflowBundle: { codePath: packagePath('dist/workflow-bundle.js') } };
  const faults: string[] = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(options, histories)) {
    if (error) faults.push(`${workflowId}: ${error}`);
  }
  return faults;
}

/** The history of every workflow on a server. */
export async function allHistories(client) {
  const histories: any[] = [];
  for await (const { workflowId, runId, type } of client.workflow.list()) {
    histories.push({
      workflowId,
      type,
      history: await client.workflow.getHandle(workflowId, runId).fetchHistory(),
    });
  }
  return histories;
}

/** All that a history says, with its payloads as text. */
export function readableHistory(value): string {
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  return typeof value === 'object' && value
    ? Object.values(value).map(readableHistory).join(' ')
    : String(value);
}

/** What the payloads of a private server's histories say. Those of a night hold all that its schedule does. */
export async function unsealed(histories, key): Promise<string> {
  const payloadsIn = (value) => {
    if (typeof value !== 'object' || !value || value instanceof Uint8Array) return [];
    return value.metadata?.encoding ? [value] : Object.values(value).flatMap(payloadsIn);
  };
  return readableHistory(await clientConverter(key)!.payloadCodecs![0].decode(payloadsIn(histories)));
}
