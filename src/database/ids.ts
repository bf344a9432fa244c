import { InputError } from '../base/errors.js';
import { count, quote } from '../base/text.js';
import type { Relation } from './relation.js';

/** Rows that shared an id would share a key, and the draws would not be independent. `absent` rows have none. */
export async function checkIds(relation: Relation, absent: number, isUnique: boolean): Promise<void> {
  const subject = `The id column ${quote(relation.id.name)}`;
  if (absent > 0)
    throw new InputError(`${subject} is NULL in ${count(absent, 'row')}. Each row needs an id of its own.`);
  const repeated = isUnique ? undefined : await findRepeated(relation);
  if (repeated !== undefined)
    throw new InputError(
      `${subject} has the value ${quote(repeated)} more than once. Each row needs an id of its own.`,
    );
}

async function findRepeated({ queries, engine, from, id }: Relation): Promise<string | undefined> {
  let where = '';
  if (id.family === 'integer') {
    // One group serves 32 neighbouring ids, which saves as much memory. Their bits add up to their OR unless one repeats.
    const { word, bit, or } = engine.bitmap(`CAST(${engine.dialect.identifier(id.name)} AS BIGINT)`);
    const [found] = await queries.query(
      `SELECT CAST(word AS VARCHAR) FROM (SELECT ${word} AS word, ${bit} AS mark FROM ${from}) AS marks
       GROUP BY word HAVING SUM(mark) <> ${or}(mark) LIMIT 1`,
    );
    if (!found) return undefined;
    where = ` WHERE ${word} = ${BigInt(String(found[0]))}`;
  }
  const [found] = await queries.query(
    `SELECT ${engine.text(id)} FROM ${from}${where} GROUP BY 1 HAVING COUNT(*) > 1 LIMIT 1`,
  );
  return found && String(found[0]);
}
