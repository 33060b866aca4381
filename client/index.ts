export type { PromptResult, ResultName } from '../lib/analysis/results.js';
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
export { planSelect, type SelectPlan } from '../runs/select/plan.js';
export type { SelectOptions } from '../runs/select/prepare.js';
export type { SelectResult } from '../runs/select/result.js';
export type { JobOptions, Message, Progress, RunEvent, StoreOptions } from '../runs/start/options.js';
export { plan, type Plan, type PlanOptions } from '../runs/sweep/plan.js';
export type { CellPage, InspectedCell } from '../runs/sweep/inspect.js';
export { gc, rm } from './cleanup.js';
export { expand, type Expansion } from './expand.js';
export { planPredict } from './plan-predict.js';
export {
  compare,
  lastNights,
  readCells,
  readHistory,
  readReport,
  readResult,
  readRows,
  readSummary,
  type CellOptions,
  type CompareOptions,
} from './results.js';
export { cancel, predict, resume, run, runDetached, select, type RunOptions, type RunResult } from './run.js';
export { runs, status, type RunEntry, type RunStatus } from './status.js';
