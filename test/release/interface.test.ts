import ts from 'typescript';
import { expect, test } from 'vitest';
import * as library from '../../client/index.js';
import { cli } from '../support/cli.js';
import { expectLines, inPackage, readJson, released, RELEASES } from './released.js';

function expectOfReleases(name, lines) {
  for (const release of RELEASES) expectLines(`${release}/${name}`, lines);
}

/** A line for each way to call a command and its subcommands, read from their help. */
async function callsOf(command: string[]): Promise<string[]> {
  const { code, stdout } = await cli([...command, '--help']);
  expect(code).toBe(0);
  const [usage] = stdout.split('\n');
  const [options, subcommands = ''] = stdout.replace(/\n {6,}/g, ' ').split('\nCommands:\n');
  const lines = [...argumentCounts(usage), ...(options.match(/^ {2}-.*/gm) ?? []).flatMap(flagUses)];
  const calls = lines.map((line) => ['spellsweep', ...command, line].join(' '));
  for (const name of subcommands.match(/(?<=^ {2})[a-z-]+/gm) ?? [])
    if (name !== 'help') calls.push(...(await callsOf([...command, name])));
  return calls;
}

function argumentCounts(usage) {
  const named = usage.replace('[options]', '').match(/[<[]\S+/g) ?? [];
  const required = named.filter((name) => name.startsWith('<')).length;
  return Array.from({ length: named.length - required + 1 }, (_, more) => `arguments: ${required + more}`);
}

function flagUses(line) {
  const [, term, description] = /^ {2}(.+?) {2,}(.*)/.exec(line)!;
  const takes = term.includes('...') ? ['VALUE', 'VALUE VALUE'] : term.includes('<') ? ['VALUE'] : ['alone'];
  const choices = /choices: ((?:"[^"]+"(?:, )?)+)/.exec(description)?.[1].split(', ') ?? [];
  const fallback = /\(default: ([^\s,)]+)\)/.exec(description)?.[1];
  const uses = [...takes, ...choices, ...(fallback ? [`defaults to ${fallback}`] : [])];
  return term.match(/(?<=^|, )-[\w-]+/g)!.flatMap((flag) => uses.map((use) => `${flag} ${use}`));
}

test('every command keeps its arguments, flags, choices and defaults', async () => {
  expectOfReleases('commands', await callsOf([]));
});

const schema = readJson(inPackage('configs/schema.json'));

/** A schema's alternatives, each of one type. */
function branchesOf(node) {
  if (node.$ref) {
    const keys = node.$ref.split('/').slice(1);
    return branchesOf(keys.reduce((inner, key) => inner[key], schema));
  }
  const alternatives = node.anyOf ?? node.oneOf ?? node.allOf;
  return alternatives?.flatMap(branchesOf) ?? [node.type].flat().map((type) => ({ ...node, type }));
}

/** What the schema `then` allowed and `now` refuses. */
function refusals(now, then, at): string[] {
  if (!now) return [`${at} is gone`];
  return branchesOf(then).flatMap((old) => {
    const fitting = branchesOf(now).filter(
      ({ type }) => !type || type === old.type || (type === 'number' && old.type === 'integer'),
    );
    const tries = fitting.map((branch) => branchRefusals(branch, old, at));
    return tries.sort((a, b) => a.length - b.length)[0] ?? [`${at} takes no ${old.type}`];
  });
}

function branchRefusals(now, then, at): string[] {
  const narrowed = [
    ...['minimum', 'minLength', 'minItems'].filter((key) => now[key] > (then[key] ?? -Infinity)),
    ...['maximum', 'maxLength', 'maxItems'].filter((key) => now[key] < (then[key] ?? Infinity)),
    ...(now.enum && !then.enum?.every((value) => now.enum.includes(value)) ? ['enum'] : []),
    ...(now.required?.some((key) => !then.required?.includes(key)) ? ['required'] : []),
  ];
  return [
    ...narrowed.map((key) => `${at} has a stricter "${key}"`),
    ...Object.keys(then.properties ?? {}).flatMap((key) =>
      refusals(now.properties?.[key], then.properties[key], `${at}.${key}`),
    ),
    ...['items', 'additionalProperties'].flatMap((key) =>
      typeof then[key] === 'object' ? refusals(now[key] ?? {}, then[key], `${at}[]`) : [],
    ),
  ];
}

test("the config's schema allows all that it did", () => {
  const rules = JSON.stringify(schema, (key, value) => (key === 'description' ? undefined : value));
  for (const release of RELEASES)
    expect(refusals(schema, released(`${release}/config-schema`, JSON.parse(rules)), 'config')).toEqual([]);
});

test('the package exports the same functions and errors', () => {
  expectOfReleases(
    'exported-values',
    Object.entries(library).map(([name, value]) => `${name}: ${typeof value}`),
  );
  expect(new library.InputError('Bad input.')).toBeInstanceOf(library.ExplainedError);
});

test('the package declares the same names, and its types keep their fields', () => {
  const entry = inPackage(readJson(inPackage('package.json')).exports['.'].types);
  const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)!)!);
  const lines = exported.flatMap((symbol) => {
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    const members = (type.isUnion() ? type.types : [type]).flatMap((one) => one.getProperties());
    const own = members.filter(({ declarations = [] }) =>
      declarations.every((node) => !program.isSourceFileDefaultLibrary(node.getSourceFile())),
    );
    return [symbol.name, ...own.map(({ name }) => `${symbol.name}.${name}`)];
  });
  expectOfReleases('declarations', lines);
});
