import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { EMPTY, EventLog, VersionConflict } from '@greenroom/backend';
import {
  chatStream,
  newId,
  worldTextStream,
  type AgentVersion,
  type AttemptEventType,
  type Caller,
  type Chat,
  type ChatOptions,
  type OfChat,
  type StoredEvent,
} from '@greenroom/contracts';
import { dayAt, type SavedWorld } from '@greenroom/definitions';
import { Refusal } from '@greenroom/errors';
import { readWorldText } from '@greenroom/queries';
import { Stopping } from '@greenroom/service-kit';
import { defaultModel, Settings } from '@greenroom/settings';
import { Journal } from '../conversation/journal.ts';
import { agentMove, interruptedBy, type Ending } from '../conversation/next-move.ts';
import { playAgent } from '../conversation/play.ts';
import { Simulations, type Setup } from '../conversation/simulations.ts';
import { conversationOf, type Conversation } from '../conversation/state.ts';
import { payloadFor } from '../customer/buttons.ts';
import { Traces } from '../traces/traces.ts';
import { localWorldOf } from '../worlds/attempt-worlds.ts';
import { chatOf } from './chat-view.ts';

type ChatEvents = [StoredEvent<'ChatOpened'>, ...StoredEvent[]];

const MAX_TURNS = 500;

const busy = () => new Refusal('conflict', 'The agent has not answered the last message. Wait, or open a new chat.');

/** A person plays the customer, over the same connection and tool responses as in a test. */
@Injectable()
export class Chats {
  constructor(
    private readonly log: EventLog,
    private readonly simulations: Simulations,
    private readonly traces: Traces,
    private readonly settings: Settings,
    private readonly stopping: Stopping,
  ) {}

  async open(caller: Caller, agentVersion: AgentVersion, options: ChatOptions, world?: SavedWorld): Promise<Chat> {
    const chat = { agentId: agentVersion.agentId, chatId: newId() };
    const opened = { type: 'ChatOpened', data: { sessionId: randomUUID(), agentVersion, options, world } } as const;
    await this.log.append(chatStream(caller.tenant, chat.chatId), EMPTY, [opened], caller);
    return agentVersion.agent.speaksFirst ? this.takeTurn(caller, chat) : this.get(caller, chat);
  }

  async get(caller: Caller, chat: OfChat): Promise<Chat> {
    return chatOf(await this.read(caller, chat));
  }

  async conversation(caller: Caller, chat: OfChat): Promise<Conversation> {
    return conversationOf((await this.read(caller, chat)) as StoredEvent<AttemptEventType>[]);
  }

  /** Sends the text, and resolves when the agent has finished its turn. */
  async takeTurn(caller: Caller, chat: OfChat, text?: string): Promise<Chat> {
    const events = await this.read(caller, chat);
    if (events.at(-1)?.type === 'ChatEnded') throw new Refusal('conflict', 'This chat has ended. Open a new one.');
    const stream = chatStream(caller.tenant, chat.chatId);
    const { sessionId, agentVersion, options } = events[0].data;
    const { agent } = agentVersion;
    const journal = new Journal(this.log, stream, caller, events);
    const world = await this.worldOf(events[0], journal);
    if (text !== undefined) {
      const turn = journal.state.turn.number + 1;
      if (agentMove(journal.state, agent)) throw busy();
      if (turn > MAX_TURNS) throw new Refusal('too_large', `A chat takes at most ${MAX_TURNS} messages.`);
      const payload = payloadFor(text, journal.state.turn);
      journal.record({ type: 'CustomerSpoke', data: { turn, text, status: 'scripted', payload } });
    }

    const interruption = new AbortController();
    const onStop = () => interruption.abort(new Refusal('unavailable', 'Greenroom is restarting. Open a new chat.'));
    this.stopping.signal.addEventListener('abort', onStop);
    try {
      const { channel = 'chat', context, toolResponses } = options;
      const setup = { stream, sessionId, agent, channel, context, toolResponses, world, journal, interruption };
      const ending = await this.playTurn({ ...setup, customerModel: defaultModel(this.settings) });
      await journal.commit(ending && { type: 'ChatEnded', data: { endReason: ending.reason, fault: ending.fault } });
    } catch (error) {
      throw error instanceof VersionConflict ? busy() : error;
    } finally {
      this.stopping.signal.removeEventListener('abort', onStop);
    }
    return { ...(await this.get(caller, chat)), usage: journal.spent };
  }

  /** The answer waits for the turn's trace, which may show that the agent has handed over. */
  private playTurn(setup: Setup): Promise<Ending | undefined> {
    const { state } = setup.journal;
    return this.traces.during(setup, state.turn.number, async (traces) => {
      const ending = await this.simulations.with({ ...setup, traces }, playAgent);
      if (!traces || ending?.fault) return ending;
      const { fault } = await traces.finish();
      if (fault) return interruptedBy(fault);
      return ending ?? (state.takeover && { kind: 'end', reason: 'takeover' });
    });
  }

  private worldOf({ tenant, time, data: { options, world } }: StoredEvent<'ChatOpened'>, journal: Journal) {
    const read = (id: string) => readWorldText(this.log, worldTextStream(tenant, options.suiteId!, id), id);
    const texts = { owner: tenant, ofSuite: read, ofRun: read };
    return localWorldOf(journal, { ...options, id: 'chat', world }, texts, dayAt(time));
  }

  private async read({ tenant }: Caller, { agentId, chatId }: OfChat): Promise<ChatEvents> {
    const events = await this.log.read(chatStream(tenant, chatId));
    const [opened] = events;
    if (opened?.type === 'ChatOpened' && opened.data.agentVersion.agentId === agentId) return events as ChatEvents;
    throw new Refusal('not_found', `This agent has no chat ${chatId}.`);
  }
}
