import type { Table, TableRow } from '../tables/core/table.js';
import { cellText } from './cells.js';
import { findColumn, hasColumn } from './columns.js';

export const FORMS_COLUMNS = ['Language_ID', 'Concept_ID', 'Word_Form'];

export function isFormsTable(table: Table): boolean {
  return FORMS_COLUMNS.every((name) => hasColumn(table, name));
}

/** Turns NorthEuraLex's row per form into a row per concept and a column per language, with its first form. */
export function joinOnConcept(forms: Table): Table {
  const columns = FORMS_COLUMNS.map((name) => findColumn(forms, name, ''));
  const languages = new Map<string, number>();
  const concepts = new Map<string, TableRow>();
  for (const row of forms.rows) {
    const [language, id, form] = columns.map((column) => cellText(forms, row, column));
    const index = languages.get(language) ?? languages.size;
    const concept = concepts.get(id) ?? { row: row.row, cells: [] };
    concept.cells[index] ||= form;
    languages.set(language, index);
    concepts.set(id, concept);
  }
  return { source: forms.source, columns: [...languages.keys()], rows: [...concepts.values()] };
}
