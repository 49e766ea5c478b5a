import { describe, expect, it } from '@jest/globals';
import type { Report } from '@greenroom/contracts';
import { body } from '@greenroom/sdk';
import { MODES, useInstallation } from '@greenroom/testing';
import { PROTOCOLS } from './fixtures/protocols.ts';
import { attemptsOf, linesOf, refusingAddress, scripted, sendJson, suiteOf, useServers } from './fixtures/serving.ts';

describe.each(MODES)('the connection check and the playground, %s', (mode) => {
  const greenroom = useInstallation(mode);
  const serve = useServers();
  const agentAt = (url: string) => ({ type: 'http' as const, url, toolsMocked: true });
  const fileFor = (url: string) =>
    greenroom.write('agent.json', suiteOf(url, agentAt(url), scripted('s', ['Hi'], { context: { id: 'acc-3' } })));

  it.each([
    ['nothing', 0, /The agent answers/, () => serve(PROTOCOLS.http.server())],
    ['the address', 1, /cannot be reached/, () => refusingAddress(serve)],
    ['the path', 1, /HTTP 404.*Check the address/, () => serve((_, response) => response.writeHead(404).end())],
    ['the key', 1, /HTTP 401.*Check the key/, () => serve((_, response) => response.writeHead(401).end())],
    ['the reply path', 1, /`reply.text`.*"answer"/, () => serve((_, response) => sendJson(response, { answer: 'Hi' }))],
  ])('names what is wrong: %s', async (_, code, said, address) => {
    expect(await greenroom.cli('check', fileFor(await address()))).toMatchObject({
      code,
      stdout: expect.stringMatching(said),
    });
  });

  it('chats from the terminal, and writes the chat as a scenario', async () => {
    const file = fileFor(await serve(PROTOCOLS.http.server()));
    const chat = greenroom.start(['chat', file, '--scenario', 's', '--save', 'chat.yaml'], {}, 'hello\nagain\n');
    expect(await chat.exited).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Turn 1 of acc-3[^]*Turn 2 of acc-3/),
    });
    expect(greenroom.read('chat.yaml')).toMatch(/script:\s+- hello\s+- again/);
  });

  it('gives a scenario that replays the chat', async () => {
    const { client } = await greenroom.serve();
    const agent = { name: 'chatted', ...agentAt(await serve(PROTOCOLS.http.server())) };
    const { id: agentId } = await body(client.POST('/v1/agents', { body: { agent } }));
    const options = { toolResponses: { get_order: [{ returns: 'a parcel' }] } };
    const { id: chatId } = await body(
      client.POST('/v1/agents/{agentId}/chats', { params: { path: { agentId } }, body: options }),
    );
    const say = (text: string) =>
      body(
        client.POST('/v1/agents/{agentId}/chats/{chatId}/messages', {
          params: { path: { agentId, chatId } },
          body: { text },
        }),
      );
    await say('order 7');
    const chat = await say('thanks');
    expect(chat.usage).toMatchObject({ agent: { calls: 1 } });

    const scenario = { ...chat.scenario, criteria: [{ says: 'Found a parcel' }] };
    const { report } = await greenroom.run<Report>(suiteOf('replayed', { ...agent, name: 'replayed' }, scenario));
    expect(report.outcome).toBe('passed');
    expect(chat.transcript.map(({ role, text }) => `${role}: ${text}`)).toEqual(linesOf(attemptsOf(report)[0]!));

    expect(await say('loop')).toMatchObject({ endReason: 'interrupted', fault: { kind: 'misbehaviour' } });
    await expect(say('hello')).rejects.toMatchObject({ status: 409 });
    const elsewhere = { params: { path: { agentId: 'another', chatId } } };
    await expect(client.GET('/v1/agents/{agentId}/chats/{chatId}', elsewhere)).rejects.toMatchObject({ status: 404 });
  });
});
