import { catalogOf } from '../runs/kinds.js';
import { planPrediction, type PredictPlan } from '../runs/predict/plan.js';
import type { PredictOptions } from '../runs/predict/recipe.js';
import { rethrowWithFlags } from '../runs/start/one-task.js';

/** What a `predict` would compute. It writes nothing, and needs neither Python, Temporal nor a model. */
export function planPredict(file: string | string[], options: PredictOptions = {}): Promise<PredictPlan> {
  return planPrediction(file, options, catalogOf).catch(rethrowWithFlags);
}
