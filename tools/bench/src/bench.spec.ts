import { describe, expect, it } from '@jest/globals';
import { medians, percentile } from './figures.ts';
import { play } from './play.ts';
import { GREENROOM } from './runners/greenroom.ts';
import { LIMITERS } from './stand-in/limiters.ts';
import { startStandIn } from './stand-in/stand-in.ts';
import { scratchFolder, timed } from './timed.ts';

const FEW = { count: 3, concurrency: 2 };

describe('the benchmark', () => {
  it('has Greenroom play each conversation in 11 calls', async () => {
    expect(await play(GREENROOM, FEW)).toMatchObject({ callsEach: 11, refused: 0 });
  });

  it('gives no figure for a tool that passed fewer than all', async () => {
    await expect(play({ ...GREENROOM, passed: () => 2 }, FEW)).rejects.toThrow('passed 2 of 3');
  });

  it('lets a measured process reach 127.0.0.1, and no host by name', async () => {
    using standIn = await startStandIn();
    await using scratch = scratchFolder();
    const urls = JSON.stringify([standIn.url, standIn.url.replace('127.0.0.1', 'localhost')]);
    const program = `for (const url of ${urls}) await fetch(url + '/agent/', { method: 'POST' }).catch(() => {})`;
    const { refusedHosts } = await timed(scratch.path, { args: ['--input-type=module', '-e', program] });
    expect([refusedHosts, standIn.traffic.calls]).toEqual([['localhost'], 1]);
  });

  it.each(Object.entries(LIMITERS))('holds a flood to its limit with a %s', (_, make) => {
    const limiter = make(20);
    const accepted = Array.from({ length: 10_000 }, (_, now) => limiter(500 + now)).filter(Boolean).length;
    expect(accepted).toBeGreaterThanOrEqual(20 * 10);
    expect(accepted).toBeLessThanOrEqual(20 * 11);
  });

  it('takes medians and percentiles by rank', () => {
    expect(medians([{ ms: 9 }, { ms: 100 }, { ms: 20 }])).toEqual({ ms: 20 });
    expect(percentile([...Array(200).keys()].toReversed(), 0.99)).toBe(197);
  });
});
