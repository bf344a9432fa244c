import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { API, type Checker, ModuleKind, type Program, ScriptTarget, SymbolFlags } from 'typescript/sync';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { typeComparer } from './compare-types.js';

const RELEASED = resolve('test/fixtures/interface-1/declarations.d.ts');
const PROGRAM = resolve('test/fixtures/interface-1/program.ts');
/** For each entry point: its values, the types that programs give, and those that they get. */
const EXPORTS = JSON.parse(readFileSync('test/fixtures/interface-1/exports.json', 'utf8'));
const ENTRY_POINTS = JSON.parse(readFileSync('package.json', 'utf8')).exports;

/** The export to look at, an edit of the release's declarations, and what must be reported. */
const BREAKS = [
  ['fit', 'function fit(', 'function fitted(', 'fit: is gone'],
  ['Unseen', /Unseen\b/g, 'Novel', 'Unseen: is gone'],
  ['learn', '  tolerance?: number;', '', 'learn(options).tolerance: is gone'],
  ['learn', '  leadRate?: number;', '', 'learn().audit.leadRate: is gone'],
  ['learn', " | 'algorithm2'", '', 'learn(options).method: lost "algorithm2"'],
  ['learn', " | 'undecided'", '', 'learn().audit.verdict: lost "undecided"'],
  ['learn', 'TableInput | Database', 'TableInput', 'learn(input)'],
  ['learn', '  skips: number;', '  skips?: number;', 'learn().skips: may now be undefined'],
  ['learn', 'onNote?: (note: string)', 'onNote?: (note: string | null)', 'onNote(note): may now be null'],
  ['learn', 'Promise<Label | boolean | null>', 'Promise<Label | null>', 'learn(oracle)(): lost true'],
  ['fit', '  threads?: number;', '  threads: number;', 'fit(options).threads: lost undefined'],
  ['fit', '  threads?: number;', '$& goal: string;', 'fit(options).goal: is now required'],
  ['fit', 'Label = 0 | 1', 'Label = 0 | 1 | 2', 'prediction: may now be 2'],
  ['fit', 'Promise<FitResult>', 'any', 'became any'],
  ['createLearner', 'tell(answers: readonly ', 'tell(answers: ', 'tell(answers): lost readonly Answer[]'],
  ['createLearner', 'ask(count?:', 'ask(count:', 'ask(count): lost undefined'],
  ['parseModel', 'parseModel(json: unknown', '$&, strict: boolean', 'parseModel(strict): is now required'],
  ['Answer', 'interface Answer', '$&<T>', 'Answer: needs a type argument'],
  ['Table', '  row(id: number): Row;', '', 'Table.row: is gone'],
  ['OracleError', ', options?: OracleErrorOptions', '', 'OracleError(options): is gone'],
  ['exportModel', " | 'mermaid'", '', 'format: lost "mermaid"'],
];
const ADDITIONS = [
  [/^/, 'export function explain(): string;\n'],
  ['  tolerance?: number;', '$& goal?: string;'],
  ['  skips: number;', '$& seconds: number;'],
  ["'undecided'", "$& | 'tied'"],
  ["'algorithm2'", "$& | 'algorithm3'"],
  ["op: '<='", "$& | 'in'"],
  ['version: 1', '$& | 2'],
  ['parseModel(json: unknown', '$&, strict?: boolean'],
  ['  row(id: number): Row;', '$& column(name: string): unknown[];'],
  ['interface Table {', 'class Table { #cells: unknown;'],
  ['type Oracle = (row: Row', 'type Oracle<T = Row> = (row: T'],
  [
    'learn(input: SourceInput, oracle: Oracle',
    'learn<T extends object = Row>(input: Table | readonly T[] | Columns | ArrowTable | Database, oracle: Oracle<T>',
  ],
];

let folder: string;
let api: API;
let program: Program;
let checker: Checker;
let compare: ReturnType<typeof typeComparer>;
const planted = (name) => join(folder, `${name}.d.ts`);

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), 'asktree-'));
  const plant = (name, edits) => {
    let text = readFileSync(RELEASED, 'utf8');
    for (const [from, to] of edits) {
      expect(text).toMatch(from);
      text = text.replace(from, to);
    }
    writeFileSync(planted(name), text);
    return planted(name);
  };
  const files = [
    RELEASED,
    PROGRAM,
    ...Object.values(ENTRY_POINTS).flatMap(({ types }) => (types ? resolve(types) : [])),
    ...BREAKS.map(([, from, to], i) => plant(i, [[from, to]])),
    plant('additions', ADDITIONS),
  ];
  api = new API({ cwd: resolve('.') });
  program = api.createProgram(files, {
    strict: true,
    target: ScriptTarget.ES2023,
    module: ModuleKind.NodeNext,
    lib: ['lib.es2023.d.ts'],
    types: ['node'],
    typeRoots: [resolve('node_modules/@types')],
  });
  ({ checker } = program.getProject());
  compare = typeComparer(checker);
});

afterAll(() => {
  api?.close();
  rmSync(folder, { recursive: true });
});

function exportOf(file, name) {
  const symbol = checker.getMemberInModuleExports(checker.getSymbolAtLocation(program.getSourceFile(file)), name);
  return symbol && symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

function typeArgumentsNeeded(symbol) {
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const parameters = type.isClassOrInterface() ? type.getLocalTypeParameters() : type.getAliasTypeArguments();
  return parameters.filter((each) => each.isTypeParameter() && !checker.getDefaultFromTypeParameter(each)).length;
}

function breaksIn(file, entryPoints, only) {
  const uses = entryPoints.flatMap(({ values, given, returned }) => [
    ...values.map((name) => [name, 'returned', checker.getTypeOfSymbol]),
    ...given.map((name) => [name, 'given', checker.getDeclaredTypeOfSymbol]),
    ...returned.map((name) => [name, 'returned', checker.getDeclaredTypeOfSymbol]),
  ]);
  return uses
    .filter(([name]) => name === (only ?? name))
    .flatMap(([name, role, typeOf]) => {
      const [was, now] = [exportOf(RELEASED, name), exportOf(file, name)];
      if (!now) return `${name}: is gone`;
      if (typeArgumentsNeeded(now) > typeArgumentsNeeded(was)) return `${name}: needs a type argument`;
      return compare(typeOf(was), typeOf(now), role).map((text) => name + text);
    });
}

test("each entry point exports the release's functions and classes when it runs", () => {
  const script = `for (const [entry, { values }] of Object.entries(${JSON.stringify(EXPORTS)})) {
    const module = await import('asktree' + entry.slice(1));
    for (const name of values) if (typeof module[name] !== 'function') console.log(entry, name);
  }`;
  expect(execFileSync(process.execPath, ['--input-type=module'], { input: script, encoding: 'utf8' })).toBe('');
});

test.each(Object.keys(EXPORTS))('the entry point %s takes and returns all that the release did', (entry) => {
  expect(breaksIn(resolve(ENTRY_POINTS[entry].types), [EXPORTS[entry]])).toEqual([]);
});

test('a program written against the release compiles', () => {
  const files = [RELEASED, PROGRAM, planted('additions')];
  const errors = [...program.getSyntacticDiagnostics(files), ...program.getSemanticDiagnostics(files)];
  expect(errors).toEqual([]);
});

describe('the comparison', () => {
  test.each(BREAKS.map(([name, , , report], i) => [report, name, i]))('reports %s', (report, name, i) => {
    expect(breaksIn(planted(i), Object.values(EXPORTS), name).join('\n')).toContain(report);
  });

  test('lets additions pass', () => {
    expect(breaksIn(planted('additions'), Object.values(EXPORTS))).toEqual([]);
  });
});
