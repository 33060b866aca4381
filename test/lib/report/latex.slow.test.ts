import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { summaryFigures } from '../../../lib/report/figures/all.js';
import { figureToPdf, figureToPng } from '../../../lib/report/figures/files.js';
import { summaryTables } from '../../../lib/report/tables/all.js';
import { tableToLatex } from '../../../lib/report/tables/latex.js';
import { summaryOf } from '../../fixtures/analysis/invented-run.js';
import { awkwardSummary, fullSummary, letteredTask, suiteSummary } from '../../fixtures/report/runs.js';
import { installTex } from '../../support/tex.js';
import { workspace, writeFiles } from '../../support/workspace.js';

test.each(['onecolumn', 'twocolumn'])(
  'every table, and a figure as PDF and PNG, compile in %s and fit',
  async (layout) => {
    installTex();
    const summaries = [fullSummary(), awkwardSummary(), summaryOf([letteredTask()]), suiteSummary(20)];
    const tables = summaries.flatMap(summaryTables).map(tableToLatex);
    // The packages are those that a table's first line names.
    const packages = tables[0].split('\n')[0].match(/\\usepackage[^ ]*\}/g);
    const figure = summaryFigures(summaries[0]).find(({ id }) => id === 'model-size');
    const cwd = workspace();
    writeFileSync(path.join(cwd, 'vector.pdf'), await figureToPdf(figure));
    writeFileSync(path.join(cwd, 'raster.png'), await figureToPng(figure));
    // Text that falls off a page is not read.
    expect(execFileSync('pdftotext', ['vector.pdf', '-'], { cwd, encoding: 'utf8' })).toContain(
      'Parameters (log scale)',
    );
    const figures = ['vector', 'raster'].map(
      (name) => `\\noindent\\includegraphics[width=3in]{${name}}\\par`,
    );
    const body = [...figures, tables.join('\\clearpage\n')];
    writeFiles(cwd, {
      'paper.tex': [
        `\\documentclass[${layout}]{article}`,
        ...packages,
        '\\usepackage{lmodern}',
        '\\begin{document}',
        ...body,
        '\\end{document}',
      ].join('\n'),
    });
    execFileSync(
      'pdflatex',
      ['-halt-on-error', '-interaction=nonstopmode', '-no-shell-escape', 'paper.tex'],
      { cwd },
    );
    expect(readFileSync(path.join(cwd, 'paper.log'), 'latin1')).not.toMatch(
      /Missing character|Float too large|Overfull \\hbox \(\d\d+/,
    );
    const text = execFileSync('pdftotext', ['paper.pdf', '-'], { cwd, encoding: 'utf8' }).replace(
      /\s+/g,
      ' ',
    );
    for (const words of [
      'Dark blue is below −0.2',
      '100% of a_b & c',
      'BLOOM 176B',
      'Parameters (log scale)',
    ])
      expect(text).toContain(words);
  },
);
