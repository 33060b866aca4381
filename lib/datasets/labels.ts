import type { Label } from '../config/types.js';
import { fold } from './cell.js';

/** Spreadsheets and pandas write the class 1 as 1.0 in a column that has gaps. */
export function withoutDecimals(value: string): string {
  return value.replace(/^(-?\d+)[.,]0{1,2}$/, '$1');
}

/** Finds the place of a label by its value in the data, or else by the word that is scored for it. */
export function labelFinder(labels: Label[]): (text: string) => number | undefined {
  const byValue = textFinder(labels.map(({ value }) => value));
  const byWord = textFinder(labels.map(({ word }) => word));
  return (text) => byValue(text) ?? byWord(text);
}

/** Letter case counts only between texts that differ in nothing else. */
function textFinder(texts: string[]): (text: string) => number | undefined {
  const keyOf = (text: string) => fold(withoutDecimals(text));
  const keys = texts.map(keyOf);
  return (text) => {
    if (texts.includes(text)) return texts.indexOf(text);
    const place = keys.indexOf(keyOf(text));
    return place >= 0 && place === keys.lastIndexOf(keys[place]) ? place : undefined;
  };
}

/** The distinct values, sorted. Values that differ only by letter case are one label, in its commonest spelling. */
export function inferLabels(values: string[]): Label[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const rarestFirst = [...counts].sort(([a, countA], [b, countB]) => countA - countB || (a < b ? -1 : 1));
  const spellings = new Map(rarestFirst.map(([value]) => [fold(withoutDecimals(value)), value]));
  return [...spellings.values()].sort().map((value) => ({ value, word: value }));
}
