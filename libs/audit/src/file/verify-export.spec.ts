import { hash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import * as fc from 'fast-check';
import { hashOf } from '@greenroom/backend';
import type { Refusal } from '@greenroom/errors';
import { RULES_VERSION } from '@greenroom/scoring';
import { KEPT_FIXTURES } from '@greenroom/testing';
import { trailerLine } from './format.ts';
import { Signer } from './signing.ts';
import { verifyExport } from './verify-export.ts';

const bytes = readFileSync(`${KEPT_FIXTURES}/0.1.0/run.jsonl`);
const key = readFileSync(`${KEPT_FIXTURES}/0.1.0/signer.pub`, 'utf8').trim();
const lines = bytes.toString().split('\n').slice(0, -1);
const forger = new Signer({ keyFor: () => randomBytes(32) });
const { runId } = JSON.parse(lines[0]!) as { runId: string };

const fileOf = (all: string[]) => Buffer.from(all.map((line) => `${line}\n`).join(''));
const placeOf = (...marks: string[]) => lines.findIndex((line) => marks.every((mark) => line.includes(mark)));

/** Why the file is refused, or `verified`. */
const verdict = (file: Uint8Array, expectedKey?: string) =>
  verifyExport([file], { key: expectedKey }).then(
    () => 'verified',
    (error: Refusal) => {
      expect(error).toMatchObject({ name: 'Refusal', kind: 'invalid' });
      return [error.message, ...error.problems.map(({ message }) => message)].join(' ');
    },
  );

function resigned(all: string[]): Buffer {
  const signed = all.slice(0, -1).with(0, all[0]!.replace(key, forger.publicKey));
  const sha256 = hash('sha256', fileOf(signed));
  return fileOf([...signed, trailerLine({ sha256, signature: forger.sign(sha256) })]);
}

/** Changes lines, and then every hash that vouches for them. */
function rehashed(change: (line: string, place: number) => string): string[] {
  const changed = lines.map(change);
  for (let forged = changed; ;) {
    const hashes = new Map(lines.map((line, place) => [hashOf(line), hashOf(forged[place]!)]));
    const next = changed.map((line) => line.replace(/[\w-]{43}/g, (old) => hashes.get(old) ?? old));
    if (next.every((line, place) => line === forged[place])) return forged;
    forged = next;
  }
}

/** The kept export names no version of the rules. Today's agree with its verdicts, so it can stand for any version. */
const underRules = (line: string, version = RULES_VERSION) =>
  line.includes('"type":"AttemptEvaluated"') ? line.replace(/}}$/, `,"rulesVersion":${version}}}`) : line;

function* tamperings(places: number[]): Generator<[string, string[]]> {
  for (const place of places) {
    const line = lines[place]!;
    yield [`edit ${place}`, lines.with(place, line.replace(/"(actor|exportedBy|sha256)":"./, '"$1":"!'))];
    yield [`remove ${place}`, lines.toSpliced(place, 1)];
    yield [`double ${place}`, lines.toSpliced(place, 0, line)];
    for (const other of places.filter((later) => later > place))
      yield [`swap ${place} and ${other}`, lines.with(place, lines[other]!).with(other, line)];
  }
}

describe('verifyExport', () => {
  it('accepts an export, however its bytes arrive', async () => {
    const pieces = Array.from({ length: Math.ceil(bytes.length / 7) }, (_, at) => bytes.subarray(7 * at, 7 * at + 7));
    const verified = await verifyExport(pieces, { key });
    expect(verified).toMatchObject({
      events: lines.length - 2,
      recomputed: 0,
      notRecomputed: 5,
      run: { outcome: 'passed' },
    });
  });

  it('refuses every edit, removal, repeat and swap of a line', async () => {
    for (const [what, all] of tamperings([...lines.keys()]))
      expect([what, await verdict(fileOf(all))]).not.toEqual([what, 'verified']);
  });

  it('refuses a cut at, just before and just after every line', async () => {
    for (const place of lines.keys()) {
      const start = fileOf(lines.slice(0, place)).length;
      for (const length of [start - 1, start, start + 1])
        expect(await verdict(bytes.subarray(0, length))).not.toBe('verified');
    }
  });

  it('refuses any changed byte', async () => {
    const refuses = fc.asyncProperty(
      fc.noBias(fc.nat(bytes.length - 1)),
      fc.integer({ min: 1, max: 255 }),
      async (at, bits) => {
        expect(await verdict(bytes.with(at, bytes[at]! ^ bits))).not.toBe('verified');
      },
    );
    await fc.assert(refuses, { seed: 1, numRuns: 300 });
  });

  it('refuses a re-signed export when the signer is named', async () => {
    expect(await verdict(resigned(lines))).toBe('verified');
    expect(await verdict(resigned(lines), key)).toContain('names the signer');
    const underOwnName = [...lines.slice(0, -1), resigned(lines).toString().split('\n').at(-2)!];
    expect(await verdict(fileOf(underOwnName), key)).toContain('signature does not match');
  });

  it('finds by the chains and seals alone what was done before signing', async () => {
    // Only the signature vouches for the last event of the run, and of a rescore's plan.
    const isUnsealed = (line: string, place: number) =>
      /"stream":"(run|plan)\//.test(line) && !lines.slice(1).some((other) => other.includes(hashOf(lines[place]!)));
    const places = [...lines.keys()].slice(1, -1).filter((place) => !isUnsealed(lines[place]!, place));
    expect(places).toHaveLength(lines.length - 4);
    for (const [what, all] of tamperings(places))
      expect([what, await verdict(resigned(all))]).not.toEqual([what, 'verified']);
  });

  it.each([
    ['a reply', placeOf('AgentReplied', 'full refund'), 'full refund', 'voucher', 'works out as failed'],
    [
      "a judge's score",
      placeOf('AttemptEvaluated', '"scores"'),
      /(?<="scores".*)"score":6/,
      '"score":9',
      'works out as passed',
    ],
    ["the run's outcome", placeOf('RunFinished'), '"outcome":"failed"', '"outcome":"passed"', 'but it is failed'],
    ['a count', placeOf('RunFinished'), '"passed":0', '"passed":2', 'but its attempts give'],
    ['a settled result', placeOf('AttemptSettled'), '"score":5', '"score":9', 'not that of its evaluation'],
  ])('recomputes, and so catches a forger who changes %s and every hash', async (_, at, from, to, complaint) => {
    const forged = rehashed((line, place) => underRules(place === at ? line.replace(from, to) : line));
    expect(await verdict(resigned(forged))).toContain(complaint);
  });

  it('recomputes the evaluations of the present rules, and refuses those of later ones', async () => {
    const present = resigned(rehashed((line) => underRules(line)));
    expect(await verifyExport([present])).toMatchObject({ recomputed: 5, notRecomputed: 0 });
    const later = resigned(rehashed((line) => underRules(line, RULES_VERSION + 1)));
    expect(await verdict(later)).toMatch(/version \d+ of the scoring rules.* Upgrade Greenroom/);
  });

  it('lets a verdict of older rules stand that the present ones would decide otherwise', async () => {
    const misquoting = (line: string) => line.replaceAll('"evidence":["looked into it"]', '"evidence":["nowhere"]');
    expect(await verdict(resigned(rehashed(misquoting)))).toBe('verified');
    expect(await verdict(resigned(rehashed((line) => underRules(misquoting(line)))))).toContain('works out as');
  });

  it.each([
    ['passes', /(?<="id":"offers"[^}]*"required":true,"outcome":)"failed"/, '"passed"', 'works out as passed'],
    [
      'calls feedback',
      /(?<="id":"looks-up"[^}]*"required":)true,"outcome":"passed","score":10/,
      'false,"outcome":"passed","score":2',
      'Attempt',
    ],
    ['drops', /"id":"looks-up"/, '"id":"other"', 'is recorded as absent'],
  ])(
    "derives an older evaluation's outcome, and so catches a forger who %s a verdict",
    async (_, from, to, complaint) => {
      const at = placeOf('AttemptEvaluated', '"id":"offers"');
      const forged = rehashed((line, place) => (place === at ? line.replace(from, to) : line));
      expect(await verdict(resigned(forged))).toContain(complaint);
    },
  );

  it("refuses a run that speaks of another run's attempts", async () => {
    const forged = rehashed((line) => line.replaceAll(`${runId}.1.1`, `${'0'.repeat(19)}.1.1`));
    expect(await verdict(resigned(forged))).toContain("not the run's");
  });

  it.each([
    ['', 'empty'],
    ['name: Shop\n', 'not a Greenroom export'],
    ['x'.repeat(100_000), 'not a Greenroom export'],
    [bytes.toString().replaceAll('\n', '\r\n'), 'line ends'],
    [`\uFEFF${bytes.toString()}`, 'byte-order mark'],
    [`${bytes.toString()}\n`, 'follows the signature'],
    [bytes.toString().replace('"formatVersion":1', '"formatVersion":2'), 'later Greenroom'],
    [fileOf(lines.with(3, 'null')).toString(), 'line 4'],
  ])('names what is wrong with a foreign or resaved file (%#)', async (text, cause) => {
    expect(await verdict(Buffer.from(text))).toContain(cause);
  });
});
