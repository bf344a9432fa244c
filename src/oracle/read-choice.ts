import { parseJsonOrNothing } from './oracle.js';

/** Reasoning models put their thoughts first. Some templates leave out the opening tag, and a cut reply the closing one. */
const THOUGHTS = /^[\s\S]*<\/think>|<think>[\s\S]*$/g;
const DECORATION = /^[\s*_`"'“”‘’«»「」([]+|[\s*_`"'“”‘’«»「」)\].!。！]+$/gu;
const LEAD_IN = /^(?:(?:the|my) )?(?:final )?(?:answer|label)[*_]*(?: is:?|:)/;
const CLAUSE_END = /[.,;!:][*_"]*(?:\s|$)|[\n。，！(—]|\s[-–]\s/u;
const SECOND_THOUGHT = /^(?:(?:and|but|or|also|actually|wait|maybe|so)\s+)+/;
const HEDGE =
  /\b(?:can(?:no|['’])t|unable to) (?:tell|say|determine|answer|help)|\bnot sure|\bunsure|\bn(?:o|ot enough) (?:idea|information)/;

/**
 * The position of the label that a model's reply gives, or undefined if that would be a guess. The reply is a name,
 * opens with one as a clause ("Yes, because…") or has one as its last line, and it gives no other and does not hedge.
 * `spellings` has the ways to say each label.
 */
export function readChoice(reply: string, spellings: readonly (readonly string[])[]): number | undefined {
  const find = (text: string): number | undefined => {
    const position = spellings.findIndex((names) => names.some((name) => plain(name) === plain(text)));
    return position < 0 || plain(text) === '' ? undefined : position;
  };
  const text = unwrapped(reply.replace(THOUGHTS, '').trim()).toLowerCase();
  // Names may differ in nothing but what `plain` strips.
  const exact = spellings.findIndex((names) => names.some((name) => name.toLowerCase() === text));
  const whole = exact < 0 ? find(text) : exact;
  if (whole !== undefined || HEDGE.test(text)) return whole;
  // A number that opens a clause may be a list's.
  const clauses = plain(text)
    .split(CLAUSE_END)
    .filter((clause) => /\p{L}/u.test(clause));
  const choice = find(clauses[0] ?? '') ?? find(text.split('\n').at(-1) as string);
  const others = clauses.map((clause) => find(clause) ?? find(plain(clause).replace(SECOND_THOUGHT, '')));
  return others.every((other) => other === undefined || other === choice) ? choice : undefined;
}

function plain(text: string): string {
  return text.normalize().toLowerCase().replace(DECORATION, '').replace(LEAD_IN, '').replace(DECORATION, '');
}

/** What is inside a code fence, and then in `{"answer": …}` or `{"label": …}`. */
function unwrapped(text: string): string {
  const inside = /^```\w*\n(.*)```$/s.exec(text)?.[1].trim() ?? text;
  const json = parseJsonOrNothing(inside) as { answer?: unknown; label?: unknown } | null | undefined;
  return typeof json === 'object' && json !== null ? String(json.answer ?? json.label ?? '') : inside;
}
