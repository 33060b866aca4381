// The import rules of docs/architecture.md. Type imports and dynamic imports count like any other.

/** Each folder, and the folders that it may import. */
const LAYERS = {
  cli: ['ui', 'client', 'workers', 'runs', 'lib'],
  ui: ['client', 'runs', 'lib'],
  client: ['infra', 'workers', 'workflows', 'activities', 'runs', 'lib'],
  infra: ['lib'],
  workers: ['activities', 'lib'],
  workflows: ['activities'],
  activities: ['runs', 'lib'],
  runs: ['lib'],
  lib: [],
};

/** The parts of lib/ from the top down. A part may import those after it, and the files directly in lib/. */
const PARTS = [
  'export',
  'report',
  'summary',
  'comparison',
  'selection',
  'ensemble',
  'analysis',
  'store',
  'backends',
  'scoring',
  'prompts',
  'harness',
  'datasets',
  'config',
  'tables',
  'processes',
];

/** The parts of runs/ that every kind of run shares, from the top down. A part may import only those after it. */
const SHARED = ['start', 'results', 'work', 'catalog', 'spec'];

const SOURCE = `^(${Object.keys(LAYERS).join('|')})/`;

const rule = (name, from, to, more) => ({ name, severity: 'error', from, to, ...more });

export default {
  forbidden: [
    rule('files-import-each-other', {}, { circular: true }),
    rule('folders-import-each-other', { path: SOURCE }, { circular: true }, { scope: 'folder' }),
    rule(
      'folder-and-parent-import-each-other',
      { path: '^((?:cli|client|runs|lib/[^/]+)/)[^/]+/', pathNot: '^lib/backends/' },
      { path: '^$1[^/]+$' },
    ),
    rule('shared-part-imports-its-user', { path: '^(lib|lib/backends)/[^/]+$' }, { path: '^$1/[^/]+/' }),
    ...Object.entries(LAYERS).map(([layer, allowed]) =>
      rule(
        `${layer}-imports-upwards`,
        { path: `^${layer}/` },
        { path: [SOURCE, '^(test|bench)/'], pathNot: `^(${[layer, ...allowed].join('|')})/` },
      ),
    ),
    ...PARTS.map((part, index) =>
      rule(
        `lib-${part}-imports-upwards`,
        { path: `^lib/${part}/` },
        { path: '^lib/[^/]+/', pathNot: `^lib/(${PARTS.slice(index).join('|')})/` },
      ),
    ),
    ...SHARED.map((part, index) =>
      rule(
        `runs-${part}-imports-upwards`,
        { path: `^runs/${part}/` },
        { path: '^runs/', pathNot: `^runs/(${SHARED.slice(index).join('|')})/` },
      ),
    ),
    rule(
      'backend-is-reached-through-its-interface',
      { path: '^(lib|runs)/', pathNot: '^(lib/backends|runs/expand)/' },
      { path: '^lib/backends/[^/]+/' },
    ),
    rule(
      'file-formats-have-one-home',
      // Temporal's download is a zip too, but holds no table.
      { path: SOURCE, pathNot: ['^lib/tables/', '^infra/programs.ts'] },
      { path: 'node_modules/(csv-parse|fflate|hyparquet[^/]*|numfmt|saxes)/' },
    ),
    rule(
      'lib-and-runs-know-neither-temporal-nor-the-terminal',
      { path: '^(lib|runs)/' },
      { path: 'node_modules/(@temporalio|commander|cli-table3)/' },
    ),
    rule(
      'workflows-stay-deterministic',
      { path: '^workflows/' },
      { pathNot: ['^workflows/', 'node_modules/@temporalio/workflow/'], dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules' },
  },
};
