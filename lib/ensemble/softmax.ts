import { sumOf } from '../lists.js';

export function logSumExp(logits: number[]): number {
  const top = Math.max(...logits);
  return top + Math.log(sumOf(logits, (logit) => Math.exp(logit - top)));
}

export function logSoftmax(logits: number[]): number[] {
  const total = logSumExp(logits);
  return logits.map((logit) => logit - total);
}

export function softmax(logits: number[]): number[] {
  return logSoftmax(logits).map(Math.exp);
}
