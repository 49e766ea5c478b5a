import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { MODES, useInstallation } from '@greenroom/testing';
import {
  attemptsOf,
  callTool,
  saying,
  scripted,
  sendJson,
  suiteOf,
  useServers,
  type Told,
} from './fixtures/serving.ts';

const objects = (count: number) => `[${'{},'.repeat(count - 1)}{}]`;

describe.each(MODES)('an agent that sends too much, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();

  it.each<[string, (url: string) => object, string]>([
    ['openai-chat', (baseUrl) => ({ baseUrl, model: 'm' }), '{"choices":[{"message":{"content":"Hi","x":BULK}}]}'],
    ['http', (url) => ({ url, toolsMocked: false }), '{"messages":[{"text":"Hi"}],"x":BULK}'],
  ])('is refused sixteen replies of millions of values, as %s', async (type, fields, frame) => {
    const reply = frame.replace('BULK', objects(2_600_000));
    const url = await serve((_, response) => response.end(reply));
    const scenarios = Array.from({ length: 16 }, (_, index) => scripted(`s${index}`, ['go']));
    const { report } = await greenroom.run<Report>(suiteOf(type, { type, ...fields(url) }, ...scenarios));
    const faults = report.conversations.map(({ attempts }) =>
      attempts[0]?.fault?.message.includes('more than 200000 JSON values'),
    );
    expect(faults).toEqual(scenarios.map(() => true));
    expect(report.counts.unresolved).toBe(16);
  });

  it('cannot grow a conversation without end through the tool endpoint', async () => {
    const url = await serve(async (_, response, text) => {
      for (let calls = 0; calls < 6; calls++)
        await callTool(JSON.parse(text) as Told, 'save', `{"x":${objects(90_000)}}`);
      sendJson(response, saying('Done'));
    });
    const { report } = await greenroom.run<Report>(
      suiteOf('calls', { type: 'http', url, toolsMocked: true }, scripted('s', ['go'])),
    );
    const [{ outcome, fault, transcript }] = attemptsOf(report) as [ReturnType<typeof attemptsOf>[number]];
    expect([outcome, fault?.message]).toEqual(['unresolved', expect.stringContaining('more than 16 MB')]);
    expect(transcript.filter(({ role }) => role === 'tool').length).toBeLessThan(6);
  });
});
