import type { AnyModel } from '../tree/model.js';
import { FILLS, INK, listBoxes, pictureOf } from './picture.js';

export function toGraphviz(model: AnyModel): string {
  // Graphviz reads HTML entities in plain strings too.
  const escaped = (text: string): string => text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
  const statements = listBoxes(pictureOf(model)).flatMap(({ lines, outcome, edge, parent }, id) => [
    `n${id} [label="${lines.map(escaped).join('\\n')}", fillcolor="${FILLS[outcome ?? 'test']}"];`,
    ...(parent === undefined ? [] : [`n${parent} -> n${id} [label="${edge}"];`]),
  ]);
  const defaults = ['node [shape=box, style="rounded,filled", fontname="Helvetica"];', 'edge [fontname="Helvetica"];'];
  return `digraph rule {\n${[...defaults, ...statements].map((line) => `  ${line}\n`).join('')}}\n`;
}

export function toMermaid(model: AnyModel): string {
  // Mermaid reads HTML, Markdown and its own directives inside a label, so punctuation is written as codes.
  const escaped = (text: string): string => text.replace(/[^\p{L}\p{N} .,?=-]/gu, (c) => `#${c.codePointAt(0)};`);
  const statements = listBoxes(pictureOf(model)).flatMap(({ lines, outcome, edge, parent }, id) => [
    `n${id}["${lines.map(escaped).join('<br>')}"]${outcome === undefined ? '' : `:::label${outcome}`}`,
    ...(parent === undefined ? [] : [`n${parent} -->${edge && `|${edge}|`} n${id}`]),
  ]);
  const styles = ([0, 1] as const).map((label) => `classDef label${label} fill:${FILLS[label]},color:${INK}`);
  return `flowchart TD\n${[...statements, ...styles].map((line) => `  ${line}\n`).join('')}`;
}
