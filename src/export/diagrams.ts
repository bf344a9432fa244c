import { type AnyModel, defers } from '../tree/model.js';
import { ASK } from '../tree/rule.js';
import { fillOf, INK, listBoxes, pictureOf } from './picture.js';

export function toGraphviz(model: AnyModel): string {
  // Graphviz reads HTML entities in plain strings too.
  const escaped = (text: string): string => text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
  const statements = listBoxes(pictureOf(model)).flatMap(({ lines, outcome, edge, parent }, id) => [
    `n${id} [label="${lines.map(escaped).join('\\n')}", fillcolor="${fillOf(outcome)}"];`,
    ...(parent === undefined ? [] : [`n${parent} -> n${id} [label="${edge}"];`]),
  ]);
  const defaults = ['node [shape=box, style="rounded,filled", fontname="Helvetica"];', 'edge [fontname="Helvetica"];'];
  return `digraph rule {\n${[...defaults, ...statements].map((line) => `  ${line}\n`).join('')}}\n`;
}

/**
 * Mermaid reads HTML, Markdown and its own directives inside a label, so these are written as codes: most punctuation;
 * what may start a list, a line or a link, as in "1. Age", "---" and "www.x.org"; and a letter of "direction TB".
 */
const MERMAID_MARKUP = /[^\p{L}\p{N} .,?=-]|^[ =-]|(?<!\d)\.|\.(?!\d)|d(?=irection )/giu;

export function toMermaid(model: AnyModel): string {
  const escaped = (text: string): string => text.replace(MERMAID_MARKUP, (c) => `#${c.codePointAt(0)};`);
  const statements = listBoxes(pictureOf(model)).flatMap(({ lines, outcome, edge, parent }, id) => [
    `n${id}["${lines.map(escaped).join('<br>')}"]${outcome === undefined ? '' : `:::label${outcome}`}`,
    ...(parent === undefined ? [] : [`n${parent} -->${edge && `|${edge}|`} n${id}`]),
  ]);
  const styles = [...model.labelNames.keys(), ...(defers(model) ? [ASK] : [])].map(
    (label) => `classDef label${label} fill:${fillOf(label)},color:${INK}`,
  );
  return `flowchart TD\n${[...statements, ...styles].map((line) => `  ${line}\n`).join('')}`;
}
