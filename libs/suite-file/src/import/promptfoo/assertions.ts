import { RE2JS } from 're2js';
import type { Criterion } from '@greenroom/definitions';
import { isObject, mapTexts, type Json, type JsonObject } from '@greenroom/json';
import { literal, type Importing } from '../converted.ts';
import { dereferenced, isFileReference, rendered, valueOfFile } from './references.ts';

/** A phrase between commas. In double quotes it may hold commas, and quotes as `\"` or `""`. */
const PHRASE = /[\s,]*(?:"((?:\\["\\]|""|\\(?!["\\])|[^"\\])*)"\s*(?=,|$)|([^\s,"][^,]*))|[\s,]+$/gy;
const TAKES_SEVERAL = /contains-(any|all)$|^tool-call-f1$/;
const DEEPEST_SET = 4;

/** promptfoo splits one text into phrases for the assertions that take several. Gives none if its quotes are broken. */
function phrasesIn(text: string): string[] {
  const found = [...text.matchAll(PHRASE)];
  if (found.map(([whole]) => whole).join('') !== text) return [];
  return found.flatMap(([, quoted, bare]) => quoted?.replace(/\\(["\\])|"(")/g, '$1$2') ?? bare?.trim() ?? []);
}

function isRe2(pattern: string): boolean {
  try {
    return Boolean(RE2JS.compile(pattern));
  } catch {
    return false;
  }
}

function patternFor(type: string, text: string): string | undefined {
  if (type === 'equals') return `^\\s*${RE2JS.quote(text.trim())}\\s*$`;
  if (type === 'starts-with') return `^${RE2JS.quote(text)}`;
  return type === 'regex' && isRe2(text) ? text : undefined;
}

const anyOf = (checks: Criterion[]): Criterion => (checks.length > 1 ? { anyOf: checks } : checks[0]!);

function criteriaOfTexts(type: string, texts: string[]): Criterion[] | undefined {
  if (/^(llm-rubric|g-eval|model-graded-closedqa)$/.test(type)) return texts.map((text) => ({ text: text.trim() }));
  if (/^(model-graded-)?factuality$/.test(type))
    return texts.map((text) => ({ text: `The agent's answer agrees with this: ${text.trim()}` }));
  if (type === 'trajectory:goal-success')
    return texts.map((text) => ({ text: `The agent achieves this goal: ${text.trim()}` }));
  if (/^i?contains(-all)?$/.test(type)) return texts.map((says) => ({ says }));
  if (/^not-i?contains(-any)?$/.test(type)) return texts.map((neverSays) => ({ neverSays }));
  if (/^i?contains-any$/.test(type)) return [anyOf(texts.map((says) => ({ says })))];
  if (/^not-i?contains-all$/.test(type)) return [anyOf(texts.map((neverSays) => ({ neverSays })))];
  if (type === 'trajectory:tool-used') return texts.map((called) => ({ called }));
  if (type === 'not-trajectory:tool-used') return texts.map((neverCalled) => ({ neverCalled }));
  if (type === 'trajectory:tool-sequence') return [texts.length > 1 ? { order: texts } : { called: texts[0] }];
  if (type === 'tool-call-f1') return [...texts.map((called) => ({ called })), { onlyCalls: texts }];
  const patterns = texts.map((text) => patternFor(type.replace(/^not-/, ''), text));
  if (!patterns.every(Boolean)) return undefined;
  return patterns.map((pattern) => (type.startsWith('not-') ? { neverMatches: pattern } : { matches: pattern }));
}

function criteriaOf(type: string, value: Json | undefined, threshold?: Json): Criterion[] | undefined {
  if (type === 'latency') return typeof threshold === 'number' ? [{ repliesWithin: `${threshold}ms` }] : undefined;
  // Below a full score, it allows mistakes without saying which.
  if (type === 'tool-call-f1' && (threshold ?? 1) !== 1) return undefined;
  if (isObject(value)) {
    const { name, args = value.arguments, steps, mode, arguments: _, ...rest } = value;
    if (Object.keys(rest).length || mode === 'exact') return undefined;
    if (type === 'trajectory:tool-sequence') return criteriaOf(type, steps);
    if (type !== 'trajectory:tool-args-match' || typeof name !== 'string' || !isObject(args)) return undefined;
    return [{ called: name, with: literal(args) }];
  }
  const given = typeof value === 'string' && TAKES_SEVERAL.test(type) ? phrasesIn(value) : [value].flat();
  const texts = given.map((one) => (typeof one === 'string' || typeof one === 'number' ? String(one) : ''));
  if (Array.isArray(value) && type.endsWith('equals')) return undefined;
  return texts.length && texts.every((text) => text.trim()) ? criteriaOfTexts(type, texts) : undefined;
}

export interface TestContext extends Importing {
  file: string;
  config: Json;
  name: string;
  vars: JsonObject;
}

/** An assertion's value with its variables filled in, or nothing if that cannot be done. */
async function valueOf(given: Json | undefined, test: TestContext): Promise<Json | undefined> {
  const value = isFileReference(given) ? await valueOfFile(test.file, given, test) : given;
  let isFilled = true;
  const filled = mapTexts(value, (text) => {
    const result = isFileReference(text) ? undefined : rendered(text, test.vars);
    isFilled &&= result !== undefined;
    return result ?? text;
  });
  return isFilled ? filled : undefined;
}

/** The criteria for a test's assertions. Each one that cannot be converted gets a note. */
export async function criteriaFor(assertions: Json[], test: TestContext, depth = 0): Promise<Criterion[]> {
  const { notes, name } = test;
  const criteria: Criterion[] = [];
  for (const given of assertions) {
    const assertion = dereferenced(given, test.config);
    const {
      type: written,
      value,
      threshold,
      weight,
      assert,
      ...options
    } = isObject(assertion) ? assertion : ({} as JsonObject);
    const type = typeof written === 'string' ? written : '$ref';
    // With a threshold, only some of a set's assertions need hold.
    const isWholeSet = type === 'assert-set' && Array.isArray(assert) && (threshold ?? 1) === 1 && depth < DEEPEST_SET;
    const converted = isWholeSet
      ? await criteriaFor(assert, test, depth + 1)
      : !options.transform && criteriaOf(type, await valueOf(value, test), threshold);
    if (!converted) {
      notes.add(`An assertion of type \`${type}\` was left out, so the scenario checks less than the test.`, name);
      continue;
    }
    notes.leftOut({ ...options, threshold: type === 'latency' || isWholeSet ? null : threshold }, 'assert.', name);
    if (/contains/.test(type)) notes.add("Checks of phrases now read only the agent's messages, and ignore case.");
    criteria.push(...converted.map((criterion) => (weight === 0 ? { ...criterion, required: false } : criterion)));
  }
  return criteria;
}
