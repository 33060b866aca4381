import { readHistory } from '../client/index.js';
import { historySection } from '../runs/nightly/report.js';
import { runAddress } from './addresses.js';
import type { View } from './layout.js';
import type { Reader } from './reader.js';

export async function schedulePage(reader: Reader, name: string): Promise<View> {
  const { body } = historySection(await readHistory(name, reader.options), runAddress);
  return { title: `The nights of ${name}`, body };
}
