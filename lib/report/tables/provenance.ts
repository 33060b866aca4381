import type { Provenance } from '../../summary/provenance.js';
import type { Summary } from '../../summary/summary.js';
import { listed } from '../../wording.js';
import { textColumn } from './columns.js';
import { buildTable, type ReportTable } from './table.js';

const PROGRAMS = ['spellsweep', 'torch', 'transformers', 'python'] as const;

export function provenanceTable({ provenance }: Summary): ReportTable {
  return buildTable<string[]>(
    {
      id: 'provenance',
      title: 'Versions, devices, seeds and data files',
      note: 'A data file has its SHA-256.',
    },
    provenance ? rowsOf(provenance).filter(([, value]) => value !== '') : [],
    [textColumn('name', 'What', ([name]) => name), textColumn('value', 'Which', ([, value]) => value)],
  );
}

function rowsOf(provenance: Provenance): string[][] {
  return [
    ...PROGRAMS.map((program) => [program, provenance[program].join(', ')]),
    ['devices', provenance.devices.join('; ')],
    ['seeds', provenance.seeds.join(', ')],
    ...provenance.data.map(({ task, file, sha256 }) => [`${task}: ${file}`, sha256]),
  ];
}

/** One sentence, or nothing where the run has recorded nothing. */
export function describeProvenance({ provenance }: Pick<Summary, 'provenance'>): string {
  if (!provenance || provenance.devices.length === 0) return '';
  const { devices, seeds } = provenance;
  const programs = PROGRAMS.flatMap((name) =>
    provenance[name].length > 0 ? `${name} ${provenance[name].join(' or ')}` : [],
  );
  const seeded =
    seeds.length > 0 ? `, with the seed${seeds.length > 1 ? 's' : ''} ${listed(seeds.map(String))}` : '';
  return `Scored${programs.length > 0 ? ` by ${listed(programs)}` : ''} on ${listed(devices)}${seeded}.`;
}
