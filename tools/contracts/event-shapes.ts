// Many event fields are a `Struct` in proto, which `buf breaking` cannot see into. Their TypeScript types can be read.
import ts from 'typescript';

/** What one place in an event's body may hold. A `?` means that it may be absent. */
type Kinds = string[];

/** By path, such as `ToolAnswered.call.origin`. An event's own entry holds its version, such as `v1`. */
export type Shapes = Record<string, Kinds>;

const FREE_FORM = new Set(['Json', 'JsonObject']);

/** Flattens each member of the type `EventData` that the file exports. */
export function shapesIn(file: string, options: ts.CompilerOptions, versionOf: (type: string) => number): Shapes {
  const program = ts.createProgram([file], options);
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(file)!)!;
  const events = checker.getDeclaredTypeOfSymbol(checker.tryGetMemberInModuleExports('EventData', module)!);
  const shapes: Shapes = {};
  const enclosing = new Set<ts.Type>();
  const add = (path: string, kind: string) => (shapes[path] = [...new Set([...(shapes[path] ?? []), kind])].sort());

  function visit(path: string, type: ts.Type): void {
    const members = type.isUnion() ? type.types : [type];
    const isFreeForm = members.some(({ aliasSymbol }) => FREE_FORM.has(aliasSymbol?.name ?? ''));
    const objects = members.filter(({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
    for (const member of members) {
      if (member.flags & ts.TypeFlags.Undefined) add(path, '?');
      else if (member.flags & ts.TypeFlags.BooleanLike) add(path, 'boolean');
      else if (!objects.includes(member)) add(path, checker.typeToString(member));
      else if (isFreeForm) add(path, 'json');
      else if (checker.isArrayLikeType(member)) {
        add(path, 'list');
        visit(`${path}[]`, member.getNumberIndexType()!);
      } else {
        add(path, 'object');
        visitFields(path, member, objects.length > 1);
      }
    }
  }

  function visitFields(path: string, type: ts.Type, isOneOfSeveral = false): void {
    // A type that holds itself, as a criterion does, is described where it first appears.
    if (enclosing.has(type)) return;
    enclosing.add(type);
    const values = type.getStringIndexType();
    if (values) visit(`${path}.*`, values);
    for (const field of type.getProperties()) {
      visit(`${path}.${field.name}`, checker.getTypeOfSymbol(field));
      if (isOneOfSeveral) add(`${path}.${field.name}`, '?');
    }
    enclosing.delete(type);
  }

  for (const event of events.getProperties()) {
    add(event.name, `v${versionOf(event.name)}`);
    visitFields(event.name, checker.getTypeOfSymbol(event));
  }
  return Object.fromEntries(Object.entries(shapes).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const eventOf = (path: string) => path.split('.')[0]!;
const parentOf = (path: string) => path.replace(/(\.[^.[]+|\[\])$/, '');
const accepts = (kinds: Kinds, kind: string) =>
  kinds.includes(kind) || (kind.startsWith('"') && kinds.includes('string'));

/** Each way in which an event of the released shapes would not fit the present ones, with no upcaster to mend it. */
export function breakingChanges(released: Shapes, present: Shapes): string[] {
  const versionIn = (shapes: Shapes, path: string) => Number(shapes[eventOf(path)]?.[0]?.slice(1));
  const isUpcast = (path: string) => versionIn(present, path) > versionIn(released, path);
  const changes: string[] = [];
  for (const [path, kinds] of Object.entries(released)) {
    if (isUpcast(path)) continue;
    const lost = kinds.filter((kind) => !accepts(present[path] ?? [], kind));
    if (!present[path]) changes.push(`${path} is gone.`);
    else if (lost.length) changes.push(`${path} no longer allows ${lost.join(', ').replace('?', 'absence')}.`);
  }
  for (const [path, kinds] of Object.entries(present)) {
    const isNewField = !released[path] && /\.\w+$/.test(path) && released[parentOf(path)];
    if (isNewField && !kinds.includes('?') && !isUpcast(path))
      changes.push(`${path} is required, and older events lack it.`);
  }
  return changes;
}
