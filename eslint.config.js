import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

const LAYERS = ['lib', 'workflows', 'activities', 'workers', 'infra', 'client', 'cli'];

/** The import rules of docs/architecture.md: a folder may import itself and the folders it names. */
function layer(folder, { values = [], types = [], packages = [] }) {
  const patterns = LAYERS.filter((other) => other !== folder && !values.includes(other)).map((other) => ({
    regex: `^(\\.\\./)+${other}/`,
    allowTypeImports: types.includes(other),
    message: `${folder}/ may not import ${types.includes(other) ? 'values from ' : ''}${other}/.`,
  }));
  return {
    files: [`${folder}/**/*.ts`],
    rules: { 'no-restricted-imports': ['error', { patterns: [...patterns, ...packages] }] },
  };
}

export default defineConfig(
  { ignores: ['dist/', '.spellsweep/', 'test/fixtures/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: LAYERS.map((folder) => `${folder}/**/*.ts`),
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      'no-console': 'error',
    },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  layer('lib', {
    packages: [
      {
        regex: '^(@temporalio/|commander$|cli-table3$)',
        message: 'lib/ knows neither Temporal nor the terminal.',
      },
    ],
  }),
  layer('workflows', {
    types: ['activities'],
    packages: [
      { regex: '^(?!\\.|@temporalio/workflow$)', message: 'Workflow code must stay deterministic.' },
    ],
  }),
  layer('activities', { values: ['lib'] }),
  layer('workers', { values: ['activities', 'lib'] }),
  layer('infra', { values: ['lib'] }),
  layer('client', { values: ['lib', 'workflows', 'activities', 'workers', 'infra'] }),
  layer('cli', { values: ['client', 'workers', 'lib'] }),
);
