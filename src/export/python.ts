import { indent } from '../sql/logic.js';
import { WHITE_SPACE } from '../sql/sql-column.js';
import { DATE_PATTERN, type Language, literal } from './code.js';

const HEAD = `# Written by asktree.
import datetime
import numbers
import re
import unicodedata`;

const TEXT = `def cell_of(row, name):
    """The name a.b also finds the key b of a dict under a, and a.0 a list's first."""
    if "." in name and name not in row:
        for key, inner in row.items():
            if name.startswith("%s." % key) and hasattr(inner, "__iter__") and not isinstance(inner, str):
                inner = inner if isinstance(inner, dict) else {str(i): part for i, part in enumerate(inner)}
                return cell_of(inner, name[len(str(key)) + 1 :])
    return row.get(name)


def written(row, how):
    cell = cell_of(row, how["name"])
    if isinstance(cell, bool) or type(cell).__name__ in ("bool", "bool_"):
        return str(cell).lower()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)


def text_of(row, how):
    return written(row, how).strip(${literal(WHITE_SPACE)})`;

/** pandas has its own ways to leave a cell blank. */
const WHOLE_TEXT = `def whole_text(row, how):
    cell = cell_of(row, how["name"])
    is_blank = type(cell).__name__ in ("NAType", "NaTType") or (isinstance(cell, numbers.Real) and cell != cell)
    return "" if is_blank else written(row, how)`;

const TEXT_UNLESS_MISSING = `text = text_of(row, how).lower()
    if text in how["missing"]:
        return None`;
const UNREADABLE = 'raise ValueError("Cannot read %r in column %r" % (text, how["name"]))';

export const PYTHON: Language = {
  words: { and: 'and', or: 'or', not: 'not ', isNone: 'is None', isSome: 'is not None' },
  equals: (value, other) => `${value} == ${other}`,
  includes: (whole, part) => `${part} in ${whole}`,
  wholeText: WHOLE_TEXT,
  readers: {
    text: `def read_text(row, how):
    """Only the letters of the rule's words need to lose their case."""
    return whole_text(row, how).translate(str.maketrans(how["capitals"], how["smalls"]))`,
    count: `def read_count(row, how):
    return sum(not how["counted"] or c in how["counted"] for c in whole_text(row, how))`,
    number: `def read_number(row, how):
    ${TEXT_UNLESS_MISSING}
    value = cell_of(row, how["name"])
    if isinstance(value, bool) or not isinstance(value, numbers.Number):
        match = re.match(how["pattern"], text)
        if not match:
            ${UNREADABLE}
        value = match[1] + match[2].replace("." if how["mark"] == "," else ",", "").replace(",", ".")
    return None if float(value) in how["codes"] else float(value)`,
    date: `def millis(text, order="ymd"):
    """Milliseconds since 1970. A time without a zone is UTC."""
    match = re.match(${JSON.stringify(DATE_PATTERN)}, text.lower())
    parts = match and dict(zip("ymd" if len(match[1]) == 4 else order, match.groups()))
    if not parts or len(parts["y"]) != 4:
        return None
    hours, minutes, seconds, fraction, sign, zone_hours, zone_minutes = match.groups("0")[3:]
    days = (datetime.date(int(parts["y"]), int(parts["m"]), int(parts["d"])) - datetime.date(1970, 1, 1)).days
    offset = (-1 if sign == "-" else 1) * (60 * int(zone_hours) + int(zone_minutes))
    whole_minutes = (24 * days + int(hours)) * 60 + int(minutes) - offset
    return (60 * whole_minutes + int(seconds)) * 1000 + int((fraction + "000")[:3])


def read_date(row, how):
    ${TEXT_UNLESS_MISSING}
    value = {"infinity": 253402300799999, "-infinity": -62167219200000}.get(text) or millis(text, how["order"])
    if value is None:
        ${UNREADABLE}
    return None if value in how["codes"] else value`,
    time: `def read_time(row, how):
    """Milliseconds since midnight."""
    ${TEXT_UNLESS_MISSING}
    match = re.match(how["pattern"], text)
    if not match or (match[5] and int(match[1]) > 12):
        ${UNREADABLE}
    hour, minutes, seconds, fraction, half = match.groups("0")
    hours = int(hour) if half == "0" else int(hour) % 12 + (12 if half == "p" else 0)
    return ((60 * hours + int(minutes)) * 60 + int(seconds)) * 1000 + int((fraction + "000")[:3])`,
    band: `def read_band(row, how):
    """A band's upper end. One that is open, such as <18 or 65+, is a step from its only end."""
    ${TEXT_UNLESS_MISSING}
    for form in how["forms"]:
        match = re.match(form["pattern"], text)
        if match:
            scale = float("1e%d" % len(match[1].partition(".")[2]))
            return (float(re.sub("[,.]", "", match[1])) + form["step"]) * (1000 if match[2] else 1) / scale
    ${UNREADABLE}`,
    boolean: `def read_boolean(row, how):
    ${TEXT_UNLESS_MISSING}
    if text not in how["no"] + how["yes"]:
        ${UNREADABLE}
    return int(text in how["yes"])`,
    category: `def read_category(row, how):
    text = unicodedata.normalize("NFC", text_of(row, how))
    return None if text in how["missing"] else text`,
  },
  walker: `def walk(levels, ends):
    """After each level a row is on the nodes that an odd number of its edges lead to."""
    is_on = [1]
    for tests, width, edges in levels:
        following = [0] * width
        for node, targets in enumerate(edges[(tests + [True]).index(True)]):
            for target in targets:
                following[target] ^= is_on[node]
        is_on = following
    return sum(is_on[node] for node in ends) % 2`,
  read: (variable, kind, how) => `${variable} = read_${kind}(row, ${how})`,
  when: (condition, body) => [`if ${condition}:`, ...indent(body, 4)],
  return: (value) => `return ${value}`,
  countOf: (conditions) => `sum([${conditions.join(', ')}])`,
  file: ({ outcomes, constants, body, helpers }) => {
    const about = `"""${outcomes.slice(0, -1).join(', ')} or ${outcomes.at(-1)} for a dict or a pandas row. An absent cell, None and NaN are missing."""`;
    const parts = [
      HEAD,
      `def predict(row):\n${indent([about, ...body], 4).join('\n')}`,
      constants.map(([name, value]) => `${name} = ${value}`).join('\n'),
      constants.length > 0 && TEXT,
      ...helpers,
    ];
    return `${parts.filter(Boolean).join('\n\n\n')}\n`;
  },
};
