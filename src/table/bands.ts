import { ANY_UNIT, unitPattern } from './units.js';

/** 1.000 is left unread, as it may be a thousand. */
const DIGITS = '-?(?![1-9][0-9]{0,2}[.][0-9]{3}(?![0-9]))(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]+)(?:[.][0-9]+)?';
const THOUSAND = 'k(?![a-z])';
const OTHER_END = `[$€£¥]?${DIGITS}(?:${THOUSAND})?`;
const END = `[$€£¥]?(${DIGITS})(${THOUSAND})?`;
const FIRST_END = new RegExp(END);
const UNIT_AFTER_END = new RegExp(
  `[0-9](?:${THOUSAND})?[+]? ?(?!${THOUSAND}|(?:to|or|and)\\b)(${ANY_UNIT})(?<![.])`,
  'iu',
);

type Shape = 'range' | 'bottom' | 'top' | 'single';
/** The pattern's groups are the end that the band is ordered by, and a k for thousands. `step` moves its last digit. */
type Form = [pattern: string, step: number, shape: Shape];

/** The ways to write a band, in lower case, for JavaScript and Python. The first that matches counts. */
export function bandForms(ownUnit: string | undefined): Form[] {
  const unit = `(?: ?(?:[%$€£¥]${ownUnit === undefined ? '' : `|${unitPattern(ownUnit)}(?: old)?`}))?`;
  const end = END + unit;
  const forms: Form[] = [
    [`${OTHER_END}${unit} ?(?:-|–|—|to) ?(?:< ?|under )?${end}`, 0, 'range'],
    [`[(\\[]-inf, ?${END}[)\\]]`, 0, 'bottom'],
    [`[(\\[]${OTHER_END}(?:, ?| ?[-–] ?)${END}[)\\]]`, 0, 'range'],
    [`[(\\[]${END}, ?inf[)\\]]`, 1, 'top'],
    [`(?:<=|≤|up to) ?${end}`, 0, 'bottom'],
    [`${end} (?:or|and|&) (?:less|fewer|under|below|younger|lower)`, 0, 'bottom'],
    [`(?:<|under|below|less than|fewer than) ?${end}`, -1, 'bottom'],
    [`(?:>=?|≥|over|above|more than|greater than) ?${end}`, 1, 'top'],
    [`${end}(?: ?[+]${unit}| (?:or|and|&) (?:more|over|above|older|higher|up))`, 1, 'top'],
    [end, 0, 'single'],
  ];
  return forms.map(([pattern, ...rest]) => [`^(?:age[ds]? )?${pattern}$`, ...rest]);
}

export interface Band {
  /** The upper end, so that `x <= t` holds if all of the band is at most t. "<18" has 17, and "65+" has 66. */
  value: number;
  lower: number;
  shape: Shape;
}

/** Reads 735-739, <18, 65+, (0, 10], [70-80), Age 18 to 24, $10k to $20k and the like. */
export function bandReader(unit: string | undefined): (text: string) => Band | undefined {
  const forms = bandForms(unit).map(([pattern, step, shape]) => ({ pattern: new RegExp(pattern), step, shape }));
  return (written) => {
    const text = written.toLowerCase();
    for (const { pattern, step, shape } of forms) {
      const match = pattern.exec(text);
      if (!match) continue;
      const value = endOf(match, step);
      const first = endOf(FIRST_END.exec(text) as RegExpExecArray, 0);
      // In 10-20k, the k is for both.
      const lower = shape === 'bottom' ? -Infinity : match[2] && 1000 * first <= value ? 1000 * first : first;
      return { value, lower, shape };
    }
    return undefined;
  };
}

function endOf([, digits, thousand]: RegExpExecArray, step: number): number {
  const decimals = digits.split('.')[1]?.length ?? 0;
  return ((Number(digits.replace(/[,.]/g, '')) + step) * (thousand ? 1000 : 1)) / Number(`1e${decimals}`) + 0;
}

export function unitOfBand(text: string): string | undefined {
  return UNIT_AFTER_END.exec(text)?.[1];
}

/** Whether they follow each other without overlap. Scores, phone numbers and part numbers do not. */
export function areInSequence(bands: readonly Band[]): boolean {
  const sorted = bands.toSorted((a, b) => a.value - b.value);
  const follows = ({ value, lower }: Band, before: Band | undefined): boolean =>
    !before || (value === before.value ? lower === before.lower : before.shape !== 'top' && lower >= before.value);
  const wide = bands.filter(({ shape }) => shape !== 'single');
  const isScale = wide.length > 1 || (wide.length === 1 && wide[0].shape !== 'range' && bands.length > 2);
  return isScale && sorted.every((band, i) => band.lower <= band.value && follows(band, sorted[i - 1]));
}
