import { afterEach, describe, expect, it, jest } from '@jest/globals';
import { UPCASTERS, type NewEvent } from '@greenroom/contracts';
import { chain, EMPTY, EventTooNew, headOf, parseEvent } from './envelope.ts';

const stamp = { actor: 'test', causation: 'test', time: '2027-01-01T00:00:00.000Z', commit: 'c' };
const lineOf = (event: object) =>
  chain({ tenant: 't', stream: 's/1' }, EMPTY, [event as NewEvent], stamp).events[0]!.line;
const shared = (data: object) => lineOf({ type: 'TextShared', data });
const copyOf = (line: string) => lineOf({ type: 'EventCopied', data: { line, signer: 'key' } });

const toVersion2 = ({ words }: { words: string[] }) => ({ body: words.join(' ') });
const toVersion3 = ({ body }: { body: string }) => ({ text: body });

describe('event versions', () => {
  afterEach(() => void jest.restoreAllMocks());

  function threeVersions() {
    const first = shared({ words: ['a', 'b'] });
    jest.replaceProperty(UPCASTERS, 'TextShared', [toVersion2]);
    const second = shared({ body: 'a b' });
    jest.replaceProperty(UPCASTERS, 'TextShared', [toVersion2, toVersion3]);
    return [first, second, shared({ text: 'a b' })];
  }

  it('reads every earlier version as the latest, and keeps the line that was hashed', () => {
    const lines = threeVersions();
    expect(lines.map(parseEvent)).toMatchObject(
      lines.map((line, i) => ({ line, schema: i + 1, data: { text: 'a b' } })),
    );
  });

  it('upcasts the original inside a copy from an export', () => {
    const [first] = threeVersions();
    const event = parseEvent(copyOf(first!));
    expect(event).toMatchObject({ type: 'TextShared', data: { text: 'a b' } });
    expect(headOf(event)).toEqual(headOf(parseEvent(first!)));
  });

  it('refuses a version that is newer than the code, copied or not', () => {
    const [, , third] = threeVersions();
    jest.restoreAllMocks();
    for (const line of [third!, copyOf(third!)]) {
      expect(() => parseEvent(line)).toThrow(EventTooNew);
      expect(() => parseEvent(line)).toThrow(
        'Event 1 of s/1 is version 3 of TextShared, and this Greenroom reads up to version 1. A later release wrote it: upgrade Greenroom.',
      );
    }
  });

  it.each(['Foreseen', 'constructor'])('refuses the unknown type %s', (type) => {
    expect(() => parseEvent(shared({}).replace('TextShared', type))).toThrow(
      `is a ${type}, which this Greenroom does not know`,
    );
  });

  it.each(['0', '"1"', 'null', '0.5'])('does not take %s for a version', (schema) => {
    expect(() => parseEvent(shared({}).replace('"schema":1', `"schema":${schema}`))).toThrow('not an event');
  });
});
