export const DEFAULT_PARAPHRASER = 'Qwen/Qwen2.5-1.5B-Instruct';
export const DEFAULT_TRANSLATOR = 'facebook/nllb-200-distilled-600M';
export const DEFAULT_TARGET = 100;

/** This many pivots are always used, and the others only where the pool is still short of its target. */
export const BASIC_PIVOTS = 8;
export const DEFAULT_PIVOTS = 'deu fra spa ita por nld swe dan nob cat ron afr glg pol ces isl'.split(' ');
