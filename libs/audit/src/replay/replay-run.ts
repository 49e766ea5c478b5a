import type { EventLog } from '@greenroom/backend';
import type { Conversation, ConversationReport, Outcome, Run, RunReplay } from '@greenroom/contracts';
import { evolveConversation, evolveRunView, isConversationEvent, type RunView } from '@greenroom/history';
import { readConversationReport } from '@greenroom/queries';
import { audit } from '../record/audit.ts';
import { orDamage } from '../record/damage.ts';
import type { RunRecord } from '../record/run-record.ts';
import { momentOf } from './moment.ts';

const NOT_PASSED_SHOWN = 10;
const REPORTS_AT_ONCE = 100;
/** A larger run's stream is folded once for each this many conversations, which bounds the memory. */
const CONVERSATIONS_PER_PASS = 20_000;

/** A run as it stood at the record's event, from the log alone, with every evaluation recomputed. */
export async function replayRun(record: RunRecord): Promise<RunReplay> {
  const audited = audit(record.runId, record.sealedEvents());
  const none = { recomputed: 0, notRecomputed: 0, ofErased: 0 };
  const { recomputed, notRecomputed, ofErased, differences } = await orDamage(audited, none);
  const run = await runOf(record);
  const notPassed: Conversation[] = [];
  for (const outcome of ['failed', 'unresolved'] as const) {
    let wanted = Math.min(run.counts[outcome], NOT_PASSED_SHOWN);
    if (!wanted) continue;
    for await (const conversation of conversationsOf(record, run, outcome)) {
      notPassed.push(conversation);
      if (!--wanted) break;
    }
  }
  const moment = momentOf(record.last, record.last.version);
  return { moment, events: record.latest, run, notPassed, recomputed, notRecomputed, ofErased, differences };
}

/** What a report is written from, as the run stood at the record's event. */
export async function replayedReport(record: RunRecord) {
  const run = await runOf(record);
  async function* pages(outcome?: Outcome): AsyncGenerator<ConversationReport[]> {
    const page: Conversation[] = [];
    const reports = () => Promise.all(page.splice(0).map((conversation) => reportOf(record, conversation)));
    for await (const conversation of conversationsOf(record, run, outcome)) {
      if (page.push(conversation) === REPORTS_AT_ONCE) yield reports();
    }
    if (page.length) yield reports();
  }
  return { run, pages };
}

async function runOf(record: RunRecord): Promise<Run> {
  let view: RunView | undefined;
  for await (const event of record.runEvents()) view = evolveRunView(view, event);
  return view!.run;
}

async function* conversationsOf(record: RunRecord, { total }: Run, outcome?: Outcome): AsyncGenerator<Conversation> {
  for (let first = 0; first < total; first += CONVERSATIONS_PER_PASS) {
    const conversations: (Conversation | undefined)[] = [];
    for await (const event of record.runEvents()) {
      if (!isConversationEvent(event)) continue;
      const place = event.data.conversation.index - first;
      if (place >= 0 && place < CONVERSATIONS_PER_PASS)
        conversations[place] = evolveConversation(conversations[place], event);
    }
    for (const conversation of conversations) {
      if (conversation && (!outcome || conversation.outcome === outcome)) yield conversation;
    }
  }
}

/** Events of different streams have no common order, so a running attempt's steps are cut off by their times. */
function reportOf({ log, tenant, last, latest }: RunRecord, conversation: Conversation): Promise<ConversationReport> {
  if (!conversation.running || last.version === latest) return readConversationReport(log, tenant, conversation);
  const read = (async (stream) => (await log.read(stream)).filter(({ time }) => time <= last.time)) as EventLog['read'];
  return readConversationReport({ read }, tenant, conversation);
}
