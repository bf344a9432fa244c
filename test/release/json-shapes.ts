/** Fields whose own keys are the user's words, such as column names. */
const MAPS = /(^|\.)(row|example|input|failedInput|labellers)$/;

/** Every path in these JSON values with the types found there, such as `{ 'course[].factor': 'null|number' }`. */
export function shapeOf(values) {
  const types = {};
  const visit = (value, path) => {
    const type = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
    types[path] = (types[path] ?? new Set()).add(type);
    if (type === 'array') for (const item of value) visit(item, `${path}[]`);
    if (type !== 'object') return;
    // All the nodes of a tree share the root's path, so that its depth does not matter.
    const parent = path.replace(/\.(yes|no)$/, '');
    for (const [key, field] of Object.entries(value)) visit(field, `${parent}.${MAPS.test(path) ? '*' : key}`);
  };
  for (const value of values) visit(value, '');
  const paths = Object.keys(types).sort();
  return Object.fromEntries(paths.map((path) => [path.replace(/^\.|^$/, '$$$&'), [...types[path]].sort().join('|')]));
}

/** The ways in which a program that reads the `released` shape breaks on these values. */
export function shapeBreaks(released, values) {
  const shape = shapeOf(values);
  return Object.entries(released).flatMap(([path, types]) => {
    if (!shape[path]) return `${path} is gone`;
    // The release was never seen to fill this one in.
    if (types === 'null') return [];
    const [was, now] = [types.split('|'), shape[path].split('|')];
    const isSame =
      now.every((type) => was.includes(type)) && was.every((type) => type === 'null' || now.includes(type));
    return isSame ? [] : `${path} was ${types}, and is ${shape[path]}`;
  });
}
