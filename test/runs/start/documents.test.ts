import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { gc } from '../../../client/cleanup.js';
import { PieceTokenizer } from '../../../lib/backends/tokens/pieces.js';
import { loadConfig } from '../../../lib/config/load.js';
import { withDocuments } from '../../../lib/datasets/documents.js';
import { range } from '../../../lib/lists.js';
import { Store } from '../../../lib/store/store.js';
import { freeze } from '../../../runs/start/snapshot.js';
import { jsonLines } from '../../support/in-process.js';
import { workspace } from '../../support/workspace.js';
import { begin } from '../cleanup/stored-sweep.js';

const TEXTS = [
  ' short ',
  `😀${'long '.repeat(300_000)}`,
  ...range(5).map((row) => `${'same '.repeat(99)}${row}\n`),
];

function configWith(files, data = { file: 'valid.jsonl' }) {
  const config = { models: ['gpt2'], store: 'store', tasks: [{ name: 'valid', kind: 'text', data }] };
  return path.join(workspace({ ...files, 'sweep.yaml': config }), 'sweep.yaml');
}
const FILES = { 'valid.jsonl': jsonLines(TEXTS.map((text) => ({ text }))) };

test('long documents are stored whole outside the sample, and gc keeps them', async () => {
  const run = await begin(configWith(FILES));
  await run.setStatus({ state: 'cancelled' });
  await gc({ store: run.store.location, grace: 0 });
  const store = await Store.open(run.store.location);
  const sample: any = await store.getBlob(run.spec.tasks[0].sample);
  expect(JSON.stringify(sample).length).toBeLessThan(3000);
  expect(run.spec.tasks[0].cells).toBe(TEXTS.length);
  const whole = await withDocuments(sample.rows, (pack) => store.getBlob(pack));
  expect(whole.map(({ input }) => input).join('|') === TEXTS.join('|')).toBe(true);
});

test('a file that changes between its two readings is refused', async () => {
  const file = configWith(FILES);
  const open = (location) => {
    writeFileSync(path.join(file, '../valid.jsonl'), FILES['valid.jsonl'].replace('same', 'sane'));
    return Store.openOrCreate(location);
  };
  await expect(freeze(await loadConfig(file), {}, open)).rejects.toThrow(
    'valid.jsonl changed while it was read',
  );
});

test("plain text is refused, since it doesn't say where a document ends", async () => {
  const config = await loadConfig(
    configWith({ 'valid.txt': 'One line\nAnother line\n' }, { file: 'valid.txt' }),
  );
  await expect(freeze(config)).rejects.toThrow('save it as JSON Lines');
});

test('a book is tokenized in pieces that give the tokens of the whole', async () => {
  const longest: number[] = [];
  const tokenize = async (texts) =>
    texts.map((text) => (longest.push(text.length), text.split(/(?= )/).map(({ length }) => length)));
  const book = range(400_000)
    .map((word) => `w${word}`)
    .join(' ');
  const [tokens] = await new PieceTokenizer(tokenize, true).encodeDocuments([book]);
  expect(Math.max(...longest)).toBeLessThan(book.length / 2);
  expect(tokens.join() === (await tokenize([book]))[0].join()).toBe(true);
});
