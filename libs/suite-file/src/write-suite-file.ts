import { Document, isNode, isSeq, parseDocument, visit, type YAMLSeq } from 'yaml';
import { Refusal, type Problem } from '@greenroom/errors';
import { parseSource } from './parse-source.ts';
import { readText } from './read-text.ts';
import { escapeVariables, hasVariables } from './variables.ts';

/** Quotes whatever any version of YAML could misread, such as `NO`. */
export function asYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  visit(document, {
    Scalar(_, scalar) {
      // The library's block style can lose white space at either end.
      if (typeof scalar.value === 'string' && /^\s|\s\s$|[^\S\n]$/.test(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

/** Text that `readSuiteFile` reads back as this very value. */
export function suiteText(value: object, format: 'yaml' | 'json' = 'yaml', at?: Problem['path']): string {
  const escaped = escapeVariables(value, at);
  return format === 'json' ? `${JSON.stringify(escaped, null, 2)}\n` : asYaml(escaped);
}

const scenarioText = (scenario: object, format?: 'yaml' | 'json') => suiteText(scenario, format, ['scenarios', 0]);

export const formatOf = (file: string) => (/\.json$/i.test(file) ? 'json' : 'yaml');

const columnOf = (text: string, offset: number) => offset - text.lastIndexOf('\n', offset - 1) - 1;
const indented = (text: string, columns: number) => text.trimEnd().replace(/\n(?!\n)/g, `\n${' '.repeat(columns)}`);

function spliced(text: string, list: YAMLSeq, scenario: object, index?: number): string {
  const item = list.items[index ?? list.items.length - 1];
  const [start, end] = isNode(item) ? item.range! : [list.range![0] + 1, list.range![0] + 1];
  const valueEnd = text.slice(0, end).trimEnd().length;
  const column = item ? columnOf(text, start) : 4;
  const written = indented(scenarioText(scenario, list.flow ? 'json' : 'yaml'), column);
  if (index !== undefined) return text.slice(0, start) + written + text.slice(valueEnd);
  if (list.flow)
    return `${text.slice(0, valueEnd)}${item ? ',' : ''}\n${' '.repeat(column)}${written}${text.slice(valueEnd)}`;

  const dash = columnOf(text, list.range![0]);
  const listEnd = text.indexOf('\n', end - 1) + 1;
  return `${text.slice(0, listEnd)}${' '.repeat(dash)}- ${indented(scenarioText(scenario), dash + 2)}\n${text.slice(listEnd)}`;
}

/** A suite file's text with a scenario added, or in place of the one at `index`. The rest stays as it was typed. */
export async function textWithScenario(file: string, scenario: object, index?: number): Promise<string> {
  const text = (await readText(file)).replace(/\n?$/, '\n');
  const list = parseDocument(text).get('scenarios');
  if (list === undefined) return checked(file, withFirstScenario(text, scenario));
  if (!isSeq(list) || holdsVariable(text, list.items[index ?? -1])) {
    throw new Refusal('invalid', `${file} uses a variable or an alias here, so copy the draft into it yourself.`);
  }
  return checked(file, spliced(text, list, scenario, index));
}

/** Replacing a scenario that holds a variable would write the variable's value into the file. */
const holdsVariable = (text: string, node: unknown) =>
  isNode(node) && hasVariables(text.slice(node.range![0], node.range![1]));

/** The same for many replacements, with the file parsed once. Those that cannot be made are `kept`. */
export async function textWithReplacements<T extends { scenario: object; index: number }>(
  file: string,
  replacements: T[],
) {
  let text = (await readText(file)).replace(/\n?$/, '\n');
  const list = parseDocument(text).get('scenarios');
  const kept: T[] = [];
  // From the end, so that the positions of the others still hold.
  for (const one of replacements.toSorted((a, b) => b.index - a.index)) {
    if (!isSeq(list) || holdsVariable(text, list.items[one.index])) kept.push(one);
    else text = spliced(text, list, one.scenario, one.index);
  }
  return { text: await checked(file, text), kept };
}

/** For a suite whose scenarios are all in included files so far. */
function withFirstScenario(text: string, scenario: object): string {
  if (!/^\s*\{/.test(text)) return text + suiteText({ scenarios: [scenario] });
  return text.replace('{', () => `${suiteText({ scenarios: [scenario] }, 'json').slice(0, -'\n}\n'.length)},`);
}

async function checked(file: string, edited: string): Promise<string> {
  await parseSource(file, edited);
  return edited;
}
