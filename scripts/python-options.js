// Writes the typed options of the Python package from the built commands, whose flags come from the tables of options.
// Run it with `npm run python:options`.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command } from 'commander';
import { z } from 'zod';
import { FIT_OPTIONS } from '../dist/api/fit.js';
import { defaultOf, infoOf, REPEATABLE } from '../dist/base/options.js';
import { addVerboseFlag } from '../dist/cli/output.js';
import { READ_OPTIONS } from '../dist/node/read-table.js';
import { EMBEDDING_OPTIONS } from '../dist/oracle/embeddings.js';
import { DRIVE_OPTIONS } from '../dist/oracle/run-to-end.js';
import { CHECK_OPTIONS, LEARNER_OPTIONS, TREE_OPTIONS } from '../dist/run/options.js';

export const OPTIONS_FILE = fileURLToPath(new URL('../python/src/asktree/options.py', import.meta.url));

const COMMANDS = ['learn', 'fill', 'estimate', 'audit', 'check', 'fit', 'predict', 'verify'];
const SCHEMAS = {
  ...READ_OPTIONS,
  ...DRIVE_OPTIONS,
  ...FIT_OPTIONS,
  ...CHECK_OPTIONS,
  ...LEARNER_OPTIONS,
  ...EMBEDDING_OPTIONS,
};
/** Arguments of the Python functions take the place of these, or they are about a terminal, a page or CSV output. */
const LEFT_OUT = [
  ...'json out oracle oracle-each ask rule names as escape-formulas'.split(' '),
  ...'web port host open public-url new-token lease twice'.split(' '),
];
/** Flags that no table types, or whose value Python prepares. */
const OWN_TYPES = {
  project: { type: 'str | PathLike[str]', help: 'save each answer in this folder, and go on from those that it holds' },
  known: { type: 'object', help: 'labels that you have: a Series, a dict by row, a frame of id and label, or a path' },
  teach: { type: 'object', help: 'labelled rows of another table, for the guide alone: a frame or a path' },
  concurrency: { type: 'int', help: 'the most questions at a time (default: 1 for a function, and otherwise 4)' },
  retries: {
    type: 'int',
    help: 'further tries of a call that failed (default: 0 for a Python oracle, and otherwise 4)',
  },
  timeout: { type: 'float', help: 'seconds for one answer (default: none for a coroutine, and 120 for a server)' },
  budget: { type: 'int | Literal["none"]' },
  positive: { type: 'str | int' },
  rule_positive: { type: 'str | int' },
  label_names: { type: 'Sequence[str | int]', form: 'list' },
  hide: { type: 'Sequence[str]', form: 'list' },
  llm_parameters: { type: 'Mapping[str, object]', form: 'json' },
  constants: { type: 'Literal["proof", "hoeffding"] | Sequence[float]', form: 'list' },
};
const ESTIMATOR_OPTIONS = [
  ...Object.keys(TREE_OPTIONS).filter((name) => name !== 'weightColumn'),
  'delta',
  'timeLimitSeconds',
  'threads',
];
const WIDEST_LINE = 120;

function pythonName(name) {
  const snake = name.replace(/Seconds$/, '').replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  return snake === 'class' ? 'class_' : snake;
}

function typeOf(schema) {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return typeOf(schema.unwrap());
  if (schema instanceof z.ZodArray) return `Sequence[${typeOf(schema.element)}]`;
  if (schema instanceof z.ZodRecord) return `Mapping[str, ${typeOf(schema.valueType)}]`;
  const { type, enum: choices } = z.globalRegistry.get(schema) ?? {};
  if (choices) return `Literal[${choices.map((choice) => JSON.stringify(choice)).join(', ')}]`;
  if (type === 'number') return [0.25, 0.75, 2.5].some((x) => schema.safeParse(x).success) ? 'float' : 'int';
  return 'str';
}

/** How Python writes a value as flags: see `_flags.py`. */
function formOf(option, schema, type) {
  if (option.isBoolean()) return 'switch';
  if (type.startsWith('Mapping')) return 'pairs';
  if (type.startsWith('Sequence')) return infoOf(schema).read === REPEATABLE.read ? 'repeated' : 'list';
  return 'value';
}

function describe(option) {
  if (option.negate) throw new Error(`Python has no form for ${option.long}.`);
  const key = option.attributeName();
  const name = pythonName(key);
  const schema = SCHEMAS[key];
  const own = OWN_TYPES[name] ?? {};
  if (!own.type && !schema && option.parseArg) throw new Error(`Give ${option.long} a type in OWN_TYPES.`);
  const type = own.type ?? (option.isBoolean() ? 'bool' : schema ? typeOf(schema) : 'str');
  const help = (own.help ?? option.description)
    .replace(' (repeatable)', '')
    .replace(/--([\w-]+)/g, (_, flag) => `\`${flag.replaceAll('-', '_')}\``);
  return { key, name, flag: option.long, type, form: own.form ?? formOf(option, schema, type), help };
}

async function optionsOf(name) {
  const command = new Command(name);
  (await import(`../dist/cli/${name}.js`)).define(command);
  return addVerboseFlag(command)
    .options.filter((option) => !LEFT_OUT.includes(option.name().replace(/^no-/, '')))
    .filter((option) => !option.mandatory && !option.hidden)
    .map(describe);
}

function docstring(help) {
  const text = `${help}.`.replaceAll('\\', '\\\\');
  const lines = text.match(new RegExp(`\\S.{0,${WIDEST_LINE - 11}}(?=\\s|$)`, 'g'));
  return `    """${lines.join('\n    ')}"""\n`;
}

/** Each extends the last of those before it whose options it all has. */
function typedDicts(sets) {
  const titleOf = (name) => `${name[0].toUpperCase()}${name.slice(1)}Options`;
  const has = (options, { name }) => options.some((option) => option.name === name);
  return sets.map(([name, options], i) => {
    const [base, inherited = []] = sets.slice(0, i).findLast(([, own]) => own.every((one) => has(options, one))) ?? [];
    const fields = options
      .filter((option) => !has(inherited, option))
      .map(({ name, type, help }) => `    ${name}: ${type}\n${docstring(help)}`);
    const about = base ? `The options of \`${name}\`.` : 'How a table is read.';
    const head = `class ${titleOf(name)}(${base ? titleOf(base) : 'TypedDict'}, total=False):\n    """${about}"""\n`;
    return fields.length > 0 ? `${head}\n${fields.join('')}` : head;
  });
}

function parameters(options) {
  const fields = ESTIMATOR_OPTIONS.map((key) => {
    const { name, type, help } = options.find((option) => option.key === key);
    const usual = defaultOf(SCHEMAS[key]);
    const value = typeof usual === 'boolean' ? (usual ? 'True' : 'False') : JSON.stringify(usual);
    return `    ${name}: ${usual === undefined ? `${type} | None = None` : `${type} = ${value}`}\n${docstring(help)}`;
  });
  return `@dataclass(kw_only=True, eq=False, repr=False)
class TreeParameters:\n    """The parameters of \`OptimalTreeClassifier\`."""\n\n${fields.join('')}`;
}

export async function pythonOptions() {
  const commands = Object.fromEntries(await Promise.all(COMMANDS.map(async (name) => [name, await optionsOf(name)])));
  const flags = new Map(Object.values(commands).flatMap((options) => options.map((option) => [option.name, option])));
  const entries = [...flags.values()].map(({ name, flag, form }) => `    "${name}": ("${flag}", "${form}"),\n`);
  const head = `"""The options of each function. \`npm run python:options\` writes this file from the command's tables of options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Literal, TypedDict
`;
  return [
    head,
    ...typedDicts([['table', commands.fit.filter(({ key }) => key in READ_OPTIONS)], ...Object.entries(commands)]),
    parameters(commands.fit),
    `FLAGS = {\n${entries.join('')}}\n"""Each option's flag, and the form in which its value is written."""\n`,
  ].join('\n\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(OPTIONS_FILE, await pythonOptions());
