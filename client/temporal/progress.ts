import type { Client } from '@temporalio/client';
import { distinct } from '../../lib/lists.js';
import type { Live } from '../../runs/catalog/lease.js';
import { logOf, type JobOptions } from '../../runs/start/options.js';
import {
  addTally,
  emptyTally,
  progressQuery,
  type ProgressReport,
  type Tally,
} from '../../workflows/progress.js';

const QUERY_SECONDS = 5;

/** Asks a run's workflow, and through it each open child, what has been done. Its `children` are all of those. */
export async function queryProgress(client: Client, workflowId: string): Promise<ProgressReport> {
  const ask = (id: string): Promise<ProgressReport> =>
    client.withDeadline(Date.now() + QUERY_SECONDS * 1000, () =>
      client.workflow.getHandle(id).query(progressQuery),
    );
  const top = await ask(workflowId);
  const tally = emptyTally();
  const children: string[] = [];
  const add = async (report: ProgressReport): Promise<void> => {
    if (report.run !== top.run) return;
    addTally(tally, report.tally);
    children.push(...report.children);
    await Promise.all(report.children.map(async (child) => add(await ask(child))));
  };
  await add(top);
  return { ...top, tally, children };
}

/** The mean rate from a run's first stored shard until now, so that a stall shows. Absent before the second. */
export function rateOf({ tally, goal }: ProgressReport): NonNullable<Live['rate']> {
  const { first, tokens, work, longest } = tally;
  const seconds = first ? (Date.now() - first.time) / 1000 : 0;
  if (!first || !goal || seconds <= 0 || tokens <= first.tokens) return {};
  const timeFor = (left: number) => (work > first.work ? (seconds * left) / (work - first.work) : undefined);
  const workLeft = Math.max(0, goal.work - work);
  return {
    tokensPerSecond: (tokens - first.tokens) / seconds,
    secondsLeft: timeFor(workLeft + (longest?.laterWork ?? 0)),
    leastSecondsLeft: longest && timeFor(workLeft),
  };
}

/** Why the activities of these workflows wait, such as for a model's server. They say so in their heartbeats. */
export async function waitNotes(client: Client, workflowIds: string[]): Promise<string[]> {
  const described = await Promise.all(
    // A child may have ended since it was listed.
    workflowIds.map((id) =>
      client.workflow
        .getHandle(id)
        .describe()
        .catch(() => undefined),
    ),
  );
  const { payloadConverter, payloadCodecs } = client.options.loadedDataConverter;
  let payloads = described
    .flatMap((workflow) => workflow?.raw.pendingActivities ?? [])
    .flatMap(({ heartbeatDetails }) => heartbeatDetails?.payloads ?? []);
  for (const codec of payloadCodecs) payloads = await codec.decode(payloads);
  const details = payloads.map((payload) => payloadConverter.fromPayload<unknown>(payload));
  return distinct(details.filter((detail) => typeof detail === 'string'));
}

/** Turns a run's progress reports into events: each note and failure once, and the rate since scoring began. */
export class ProgressWatcher {
  private readonly told = new Set<string>();
  private done = 0;
  private first?: { time: number; tally: Tally };
  private pace?: { computed: number; tokensPerSecond: number; workPerSecond: number };

  constructor(
    private readonly total: number,
    private readonly options: JobOptions,
  ) {}

  report({ tally, goal }: Pick<ProgressReport, 'tally' | 'goal'>): void {
    this.warnOnce([...tally.notes, ...tally.failures.map(({ message }) => message)]);
    if (!goal) return;
    this.measure(tally);
    const total = tally.needed ?? this.total;
    const workLeft = Math.max(0, goal.work - tally.work);
    const timeFor = (work: number) => (this.pace?.workPerSecond ? work / this.pace.workPerSecond : undefined);
    const { longest } = tally;
    // What a stage lacks may be an estimate, and too high.
    this.done = Math.min(total, Math.max(this.done, total - goal.missing + tally.computed));
    this.options.onEvent?.({
      type: 'progress',
      cells: { total, done: this.done },
      tokensPerSecond: this.pace?.tokensPerSecond,
      secondsLeft: timeFor(workLeft + (longest?.laterWork ?? 0)),
      ...(longest && { race: { mostCells: longest.cells, leastSecondsLeft: timeFor(workLeft) } }),
    });
  }

  warnOnce(texts: string[]): void {
    for (const text of texts) {
      if (!this.told.has(text)) logOf(this.options).warn(text);
      this.told.add(text);
    }
  }

  /** Counts from the first finished shard, which leaves out loading, to the latest. */
  private measure(tally: Tally): void {
    if (tally.computed === 0) return;
    this.first ??= { time: Date.now(), tally };
    if (tally.computed <= (this.pace ?? this.first.tally).computed) return;
    const seconds = (Date.now() - this.first.time) / 1000;
    this.pace = {
      computed: tally.computed,
      tokensPerSecond: (tally.tokens - this.first.tally.tokens) / seconds,
      workPerSecond: (tally.work - this.first.tally.work) / seconds,
    };
  }
}
