import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { packagePath } from '../lib/paths.js';
import type { Run } from '../runs/catalog/run.js';
import { catalogOf } from '../runs/kinds.js';
import { judgeNight } from '../runs/nightly/judge.js';
import type { Night, NightPlan } from '../runs/nightly/night.js';
import { judgeIfResumed } from '../runs/nightly/resumed.js';
import { finishPrediction } from '../runs/predict/finish.js';
import { nextStage } from '../runs/predict/stages.js';
import type { ScoringOutcome } from '../runs/results/publish.js';
import { finishRace, nextRound } from '../runs/select/race.js';
import { finishRun } from '../runs/sweep/finish.js';
import { describeFailure, type FailureDescription } from './guard.js';
import { Stores, type RunRef } from './stores.js';

/** A task of this many cells takes a few seconds to analyse. Below it, starting a thread would be much of the time. */
const THREAD_CELLS = 500_000;

/** The steps that compute over a run's cells, and so hold the event loop for a time that grows with them. */
const ANALYSES = {
  async finishRun(run: Run, outcome: ScoringOutcome) {
    const finished = await finishRun(run, outcome);
    if (finished.damaged === 0) await judgeIfResumed(catalogOf(run.store), run);
    return finished;
  },
  nextRound,
  finishRace,
  nextStage,
  finishPrediction,
  judgeNight: (run: Run, plan: NightPlan, night: Night, present?: string[]) =>
    judgeNight(catalogOf(run.store), plan, night, present),
};

type Name = keyof typeof ANALYSES;
type Arguments<N extends Name> = Parameters<(typeof ANALYSES)[N]> extends [Run, ...infer Rest] ? Rest : never;
type Result<N extends Name> = Awaited<ReturnType<(typeof ANALYSES)[N]>>;

export interface Analysis {
  name: Name;
  ref: RunRef;
  args: unknown[];
}

/** An error loses its class between threads, so the thread says what kind of failure it is. */
type Answer = { result: unknown } | { failure: FailureDescription };

/** Runs an analysis. A large run's gets a thread, so that this one goes on with heartbeats and workflows. */
export async function analyse<N extends Name>(name: N, run: Run, ...args: Arguments<N>): Promise<Result<N>> {
  const large = run.spec.tasks.some(({ cells }) => cells >= THREAD_CELLS);
  const ref = { store: run.store.ref, run: run.id };
  return (await (large ? inThread({ name, ref, args }) : perform(name, run, args))) as Result<N>;
}

function perform(name: Name, run: Run, args: unknown[]): Promise<unknown> {
  return (ANALYSES[name] as (run: Run, ...args: unknown[]) => Promise<unknown>)(run, ...args);
}

/** The thread reads the cells from the store itself, so no grid is copied. */
async function inThread(analysis: Analysis): Promise<unknown> {
  const { cancellationSignal: signal } = Context.current();
  // The flags of a program that imports this package, such as --eval, may not suit a thread.
  const thread = new Worker(packagePath('dist/activities/analysis-thread.js'), {
    workerData: analysis,
    execArgv: [],
  });
  const [answer] = (await once(thread, 'message', { signal }).finally(() => thread.terminate())) as [Answer];
  if ('failure' in answer) throw ApplicationFailure.create(answer.failure);
  return answer.result;
}

/** The thread's side of `inThread`. */
export async function answerTo({ name, ref, args }: Analysis): Promise<Answer> {
  try {
    return { result: await perform(name, await new Stores().run(ref), args) };
  } catch (error) {
    return { failure: describeFailure(error) };
  }
}
