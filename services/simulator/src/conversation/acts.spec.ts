import { describe, expect, it } from '@jest/globals';
import { BrokenReply, unanswered, type Act, type Reply } from '@greenroom/connectors';
import type { Agent } from '@greenroom/definitions';
import { brokenOff, eventsOf, refuseOversized } from './acts.ts';
import { evolve, initial } from './state.ts';

const AGENT: Agent = { name: 'shop', type: 'openai-chat', tools: [{ name: 'to_human', handoff: 'takeover' }] };

const say = (text: string): Act => ({ kind: 'say', text });
const objects = (length: number) => Array.from({ length }, () => ({}));
const NO_TOKENS = { calls: 0, input: 0, output: 0 };

function refusalOf(reply: Partial<Reply>, conversation = initial()) {
  try {
    refuseOversized({ acts: [], durationMs: 5, ...reply }, conversation);
    return undefined;
  } catch (error) {
    const [fault, events] = brokenOff(error as BrokenReply, conversation, AGENT);
    return { fault, events };
  }
}

describe('an oversized reply', () => {
  it('is refused for what the connector would keep of it, and its words are recorded', () => {
    expect(refusalOf({ acts: [say('Hi')], native: { x: objects(50_000) } })).toBeUndefined();
    expect(refusalOf({ acts: [say('Hi')], native: { x: objects(70_000) } })).toEqual({
      fault: { source: 'agent', kind: 'misbehaviour', message: expect.stringContaining('4 MB') },
      events: [
        { type: 'AgentReplied', data: { turn: 0, text: 'Hi', latencyMs: 5 } },
        { type: 'ReplyAbandoned', data: { turn: 0, latencyMs: 5 } },
      ],
    });
  });

  it('keeps the name of a call whose arguments are too large, and the start of a text that is too long', () => {
    const calls = [{ id: 'a', name: 'refund', arguments: JSON.stringify({ x: objects(90_000) }) }];
    const call = { id: 'a', name: 'refund', rawInput: '(too large to keep)', origin: 'unanswered' };
    expect(refusalOf({ calls })!.events[0]).toEqual({ type: 'ToolAnswered', data: { turn: 0, call } });
    const { data } = refusalOf({ acts: [say('a'.repeat(2e6))] })!.events[0]!;
    expect('text' in data && data.text?.length).toBe(1e6);
  });

  it('is misbehaviour even if it broke off, so that no new attempt hides what was left out', () => {
    const acts = Array.from({ length: 501 }, () => say('Hi'));
    const broken = new BrokenReply({ source: 'agent', kind: 'outage', message: 'Cut.' }, { acts, durationMs: 0 });
    expect(brokenOff(broken, initial(), AGENT)[0].kind).toBe('misbehaviour');
  });
});

it('ends a conversation whose replies fit one by one, but not together', () => {
  const conversation = initial();
  const reply = { acts: [], native: { x: objects(50_000) }, durationMs: 0 };
  const refusals = Array.from({ length: 5 }, () => {
    const refusal = refusalOf(reply, conversation);
    eventsOf(reply, conversation.turn, NO_TOKENS).reduce(evolve, conversation);
    return refusal?.fault.message;
  });
  expect(refusals).toEqual([undefined, undefined, undefined, undefined, expect.stringContaining('16 MB')]);
});

it('records a handoff that was asked for before a reply broke', () => {
  const acts = [unanswered({ id: 'c', name: 'to_human', arguments: '' })];
  const broken = new BrokenReply({ source: 'agent', kind: 'outage', message: 'Cut.' }, { acts, durationMs: 1 });
  expect(brokenOff(broken, initial(), AGENT)[1]).toMatchObject([
    { type: 'ToolAnswered' },
    { type: 'HandedOff', data: { handoff: 'takeover', failed: true } },
    { type: 'ReplyAbandoned' },
  ]);
});
