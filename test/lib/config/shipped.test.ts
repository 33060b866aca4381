import { expect, test } from 'vitest';
import { loadConfig } from '../../../lib/config/load.js';

test('a bare name is a shipped config, and a misspelt one gets the nearest', async () => {
  expect(await loadConfig('quickstart')).toMatchObject({ name: 'quickstart', tasks: [{ name: 'antonyms' }] });
  await expect(loadConfig('quickstrat')).rejects.toThrow('Did you mean "quickstart"?');
  await expect(loadConfig('quickstart.yaml')).rejects.toThrow('there is no such file');
});

test('a key that is like none gets the list of keys, and no guess', async () => {
  const config = { models: ['a/b'], tasks: [{ extends: 'antonyms', groupBy: 'topic' }] };
  await expect(loadConfig(config)).rejects.toThrow('unknown key "groupBy". Use one of');
});
