import { SignatureKind, SymbolFlags, TypeFlags } from 'typescript/sync';

// Plain assignability would let an optional field vanish and a method's parameter narrow, and would refuse a new
// member of a result's union. So tsc judges only the leaves, and this file walks down to them.

/** A program gets these from the library and cannot make them, so they are results wherever they appear. */
const HANDLES = ['Table', 'Database', 'FiniteClass'];
/** Each of the library's containers, and those that it can stand in for. */
const CONTAINERS = {
  Array: ['Array', 'ReadonlyArray', 'ArrayLike', 'Iterable'],
  ReadonlyArray: ['ReadonlyArray', 'ArrayLike', 'Iterable'],
  ArrayLike: ['ArrayLike'],
  Iterable: ['Iterable'],
  Promise: ['Promise'],
};
const BUILT_IN = ['AbortSignal', 'Uint8Array', 'Float64Array'];
const OPPOSITE = { given: 'returned', returned: 'given' };
const NOTHING = TypeFlags.Null | TypeFlags.Undefined;
/** Types that depend on a call's arguments. The fixture's program checks them. */
const DEFERRED = TypeFlags.Conditional | TypeFlags.IndexedAccess | TypeFlags.Substitution;

const nameOf = (type) => type.getSymbol()?.name;
const isStructure = (type) => (type.isObjectType() || type.isIntersectionType()) && !BUILT_IN.includes(nameOf(type));
const isOptional = (symbol) => (symbol.flags & SymbolFlags.Optional) !== 0;
const under = (step, breaks) => breaks.map((text) => step + text);

/**
 * Returns `compare(was, now, role)`, which lists the ways in which a program written against the type `was` breaks on
 * `now`. The role is 'given' for what the program hands to the library, and 'returned' for what it gets.
 */
export function typeComparer(checker) {
  const show = (type) => checker.typeToString(type);
  const boundOf = (parameter) => checker.getConstraintOfTypeParameter(parameter) ?? checker.getUnknownType();
  const known = new Map();

  function compare(was, now, role) {
    const key = `${was.id} ${now.id} ${role}`;
    if (!known.has(key)) {
      // A recursive type is taken to hold where it meets itself.
      known.set(key, []);
      known.set(key, was.id === now.id ? [] : compareUnions(was, now, role));
    }
    return known.get(key);
  }

  /** A type that has become generic takes whatever meets its bound, and gives its default. */
  function membersOf(type, role) {
    if (type.isUnionType()) return type.getTypes().flatMap((member) => membersOf(member, role));
    if (!role || !type.isTypeParameter()) return [type];
    return membersOf((role === 'returned' && checker.getDefaultFromTypeParameter(type)) || boundOf(type), role);
  }

  function compareUnions(was, now, role) {
    if (now.flags & TypeFlags.Any) return [`: ${show(was)} became any`];
    if ((was.flags | now.flags) & DEFERRED) return [];
    if ((role === 'given' ? now : was).flags & (TypeFlags.Unknown | TypeFlags.Void)) return [];
    const olds = membersOf(was);
    const news = membersOf(now, olds.some((type) => type.isTypeParameter()) ? undefined : role);
    const fewest = (attempts) => attempts.filter(Boolean).sort((a, b) => a.length - b.length)[0];
    const lost = olds
      .filter((old) => role === 'given' || !(old.flags & NOTHING))
      .flatMap((old) => fewest(news.map((type) => compareMembers(old, type, role))) ?? `: lost ${show(old)}`);
    if (role === 'given') return lost;
    const isOpen = olds.some((type) => type.isStringLiteralType());
    const gained = news
      .filter((type) => !(isOpen && type.isStringLiteralType()))
      .flatMap((type) => fewest(olds.map((old) => compareMembers(old, type, role))) ?? `: may now be ${show(type)}`);
    return [...new Set([...lost, ...gained])];
  }

  /** Undefined if the two are not even of one kind. */
  function compareMembers(was, now, role) {
    if (was.isTypeParameter()) return now.isTypeParameter() ? compare(boundOf(was), boundOf(now), 'given') : undefined;
    const [from, to] = role === 'given' ? [was, now] : [now, was];
    if (!isStructure(was) || !isStructure(now)) return checker.isTypeAssignableTo(from, to) ? [] : undefined;
    if ([was, now].some((type) => type.isTupleType() || Object.hasOwn(CONTAINERS, nameOf(type))))
      return compareContainers(was, now, role);
    if (was.getCallSignatures().length > 0 && now.getCallSignatures().length === 0) return undefined;
    if (HANDLES.includes(nameOf(was))) return compareFields(was, now, 'returned');
    return [...compareFields(was, now, role), ...compareOverloads(was, now, role)];
  }

  function compareContainers(was, now, role) {
    const [from, to] = role === 'given' ? [was, now] : [now, was];
    const kindOf = (type) =>
      type.isTupleType() ? (type.getTarget().readonly ? 'ReadonlyArray' : 'Array') : nameOf(type);
    if (!CONTAINERS[kindOf(from)]?.includes(kindOf(to))) return undefined;
    const itemsOf = (type) =>
      checker.getTypeArguments(type).slice(0, type.isTupleType() ? type.getTarget().fixedLength : 1);
    const [olds, news] = [itemsOf(was), itemsOf(now)];
    if (to.isTupleType() && !(from.isTupleType() && olds.length === news.length)) return undefined;
    const breaks = itemsOf(from).flatMap((_, i) => compare(olds[i] ?? olds[0], news[i] ?? news[0], role));
    return under(kindOf(was) === 'Promise' ? '' : '[]', breaks);
  }

  function compareFields(was, now, role) {
    // A class's static side holds only what it inherits from Error.
    if (was.getConstructSignatures().length > 0) return [];
    const fields = new Map(now.getProperties().map((field) => [field.name, field]));
    const breaks = was.getProperties().flatMap((old) => {
      const field = fields.get(old.name);
      if (!fields.delete(old.name)) return `.${old.name}: is gone`;
      const types = checker.getTypeOfSymbol([old, field]);
      // A stored format may gain versions.
      return under(`.${old.name}`, compare(...types, old.name === 'version' ? 'given' : role));
    });
    if (role === 'given')
      for (const field of fields.values()) if (!isOptional(field)) breaks.push(`.${field.name}: is now required`);
    const [oldValues, values] = [was.getStringIndexType(), now.getStringIndexType()];
    if (oldValues) breaks.push(...under('[key]', values ? compare(oldValues, values, role) : [': is gone']));
    return breaks;
  }

  function compareOverloads(was, now, role) {
    return [SignatureKind.Call, SignatureKind.Construct].flatMap((kind) =>
      checker.getSignaturesOfType(was, kind).flatMap((old) => {
        const attempts = checker.getSignaturesOfType(now, kind).map((call) => compareCalls(old, call, role));
        return attempts.sort((a, b) => a.length - b.length)[0] ?? ': cannot be called';
      }),
    );
  }

  function compareCalls(was, now, role) {
    const [olds, news] = [was.getParameters(), now.getParameters()];
    const typeAt = (call, i) => checker.getParameterType(call, i);
    const breaks = olds.flatMap(({ name }, i) =>
      under(`(${name})`, news[i] ? compare(typeAt(was, i), typeAt(now, i), OPPOSITE[role]) : [': is gone']),
    );
    for (let i = olds.length; role === 'returned' && i < news.length; i++)
      if (!checker.isTypeAssignableTo(checker.getUndefinedType(), typeAt(now, i)))
        breaks.push(`(${news[i].name}): is now required`);
    const results = [was, now].map((call) => checker.getReturnTypeOfSignature(call));
    return [...breaks, ...under('()', compare(...results, role))];
  }

  return compare;
}
