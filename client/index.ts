import * as selectPlans from '../runs/select/plan.js';
import * as sweepPlans from '../runs/sweep/plan.js';
import * as cancelling from './cancel.js';
import * as cleanup from './cleanup.js';
import * as expanding from './expand.js';
import {
  CANCEL,
  CELLS,
  checked,
  COMMON,
  COMPARE,
  EXPAND,
  GC,
  JOB,
  PLAN,
  PREDICT,
  RUN,
  SELECT,
} from './options.js';
import * as predictPlans from './plan-predict.js';
import * as results from './results.js';
import * as running from './run.js';
import * as statuses from './status.js';

export type { GroupResult, PromptResult, ResultName, SuiteResult } from '../lib/analysis/results.js';
export type { Comparison } from '../lib/comparison/comparison.js';
export type { Prompt } from '../lib/config/types.js';
export { ExplainedError, InputError } from '../lib/errors.js';
export type { Row, Rows } from '../lib/export/rows.js';
export type { Summary, TaskResult } from '../lib/summary/summary.js';
export type { Collected, GcOptions } from '../runs/cleanup/collect.js';
export type { ExpandOptions } from '../runs/expand/options.js';
export type { PastNight } from '../runs/nightly/history.js';
export type { Night } from '../runs/nightly/night.js';
export type { PredictPlan } from '../runs/predict/plan.js';
export type { PredictOptions } from '../runs/predict/recipe.js';
export type { PredictResult } from '../runs/predict/result.js';
export type { SelectPlan } from '../runs/select/plan.js';
export type { SelectOptions } from '../runs/select/prepare.js';
export type { SelectResult } from '../runs/select/result.js';
export type { JobOptions, Message, Progress, RunEvent, StoreOptions } from '../runs/start/options.js';
export type { Plan, PlanOptions } from '../runs/sweep/plan.js';
export type { CellPage, InspectedCell } from '../runs/sweep/inspect.js';
export type { CancelOptions } from './cancel.js';
export type { Expansion } from './expand.js';
export type { CellOptions, CompareOptions } from './results.js';
export type { RunOptions, RunResult } from './run.js';
export type { RunEntry, RunStatus } from './status.js';

export const run = checked(running.run, 1, RUN);
export const runDetached = checked(running.runDetached, 1, RUN);
export const resume = checked(running.resume, 1, JOB);
export const cancel = checked(cancelling.cancel, 1, CANCEL);
export const select = checked(running.select, 1, SELECT);
export const predict = checked(running.predict, 1, PREDICT);
export const expand = checked(expanding.expand, 1, EXPAND);
export const plan = checked(sweepPlans.plan, 1, PLAN);
export const planSelect = checked(selectPlans.planSelect, 1, SELECT);
export const planPredict = checked(predictPlans.planPredict, 1, PREDICT);
export const runs = checked(statuses.runs, 0, COMMON);
export const status = checked(statuses.status, 1, COMMON);
export const compare = checked(results.compare, 2, COMPARE);
export const readSummary = checked(results.readSummary, 1, COMMON);
export const readResult = checked(results.readResult, 2, COMMON);
export const readRows = checked(results.readRows, 2, COMMON);
export const readCells = checked(results.readCells, 1, CELLS);
export const readReport = checked(results.readReport, 1, COMMON);
export const readHistory = checked(results.readHistory, 1, COMMON);
export const lastNights = checked(results.lastNights, 0, COMMON);
export const rm = checked(cleanup.rm, 1, COMMON);
export const gc = checked(cleanup.gc, 0, GC);
