/** Above this mean error in a token's log-probability, rounding matters. In bfloat16, Pythia has 0.09 and more. */
export const LARGE_ROUNDING = 0.07;

/** Empty where a result's rounding is small, or it is in float32. */
export function roundingWarnings(rounding: number | undefined): string[] {
  if (!rounding || rounding <= LARGE_ROUNDING) return [];
  return [
    `In this dtype, the model's rounding moves a token's log-probability by ${rounding} on average, ` +
      'which can change answers. Score it in float32.',
  ];
}
