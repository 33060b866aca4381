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
