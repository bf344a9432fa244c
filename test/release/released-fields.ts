const isObject = (value) => typeof value === 'object' && value !== null;

/** `value` as JSON holds it, without the fields that `recorded` lacks: a later release may add to a result. */
export function releasedFields(value, recorded) {
  return narrow(JSON.parse(JSON.stringify(value)), recorded);
}

function narrow(value, recorded) {
  if (!isObject(value) || !isObject(recorded)) return value;
  if (Array.isArray(value)) return value.map((item, i) => narrow(item, recorded[i]));
  return Object.fromEntries(Object.keys(recorded).map((key) => [key, narrow(value[key], recorded[key])]));
}
