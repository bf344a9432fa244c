import { DIALECTS } from '../../sql/dialects.js';

/** A type as Trino's protocol spells it out. Its name alone does not quote the fields of a row. */
export interface TypeSignature {
  rawType: string;
  arguments: (
    | { kind: 'TYPE'; value: TypeSignature }
    | { kind: 'NAMED_TYPE'; value: { fieldName?: { name: string }; typeSignature: TypeSignature } }
    | { kind: 'LONG' | 'VARIABLE' }
  )[];
}

const CASTS_TO_KEY = /^(?:boolean|tinyint|smallint|integer|bigint|real|double|decimal|varchar|unknown)$/;
const CASTS_AS_VALUE = /^(?:json|timestamp|date)$/;

/** Any value as JSON. Trino's own cast refuses one that holds bytes, a UUID, a time, a zone or a date as a key. */
export function asJson(value: string, type: TypeSignature, depth = 0): string {
  if (castsToJson(type)) return `CAST(${value} AS json)`;
  const parts = partsOf(type);
  const inner = (part: string, i: number): string => asJson(part, parts[i], depth + 1);
  const [k, v] = [`key_${depth}`, `value_${depth}`];
  switch (type.rawType) {
    case 'array':
      return `CAST(transform(${value}, ${v} -> ${inner(v, 0)}) AS json)`;
    case 'map': {
      const key = partsOf(parts[0]).length > 0 ? `json_format(${inner(k, 0)})` : asText(k, parts[0].rawType);
      const values = `transform_values(${value}, (${k}, ${v}) -> ${inner(v, 1)})`;
      return `CAST(transform_keys(${values}, (${k}, ${v}) -> ${key}) AS json)`;
    }
    case 'row': {
      const names = type.arguments.map((field, i) =>
        DIALECTS.trino.string((field.kind === 'NAMED_TYPE' && field.value.fieldName?.name) || String(i + 1)),
      );
      const fields = parts.map((_, i) => inner(`${value}[${i + 1}]`, i));
      return `IF(${value} IS NOT NULL, CAST(MAP(ARRAY[${names}], ARRAY[${fields}]) AS json))`;
    }
    default:
      return `CAST(${asText(value, type.rawType)} AS json)`;
  }
}

/** A value that is not nested, whatever the session's zone. */
export function asText(value: string, type: string): string {
  if (type === 'varbinary') return `to_hex(${value})`;
  return `CAST(${value}${/^timestamp.* with time zone$/.test(type) ? " AT TIME ZONE 'UTC'" : ''} AS varchar)`;
}

function castsToJson(type: TypeSignature): boolean {
  const parts = partsOf(type);
  if (parts.length === 0) return CASTS_TO_KEY.test(type.rawType) || CASTS_AS_VALUE.test(type.rawType);
  return parts.every(castsToJson) && (type.rawType !== 'map' || CASTS_TO_KEY.test(parts[0].rawType));
}

function partsOf(type: TypeSignature): TypeSignature[] {
  return type.arguments.flatMap((part) =>
    part.kind === 'TYPE' ? part.value : part.kind === 'NAMED_TYPE' ? part.value.typeSignature : [],
  );
}
