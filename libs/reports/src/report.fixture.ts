import { text } from 'node:stream/consumers';
import type { ConversationReport, Outcome, Run } from '@greenroom/contracts';
import { FORMATS, type ReportFormat } from './formats.ts';

/** A conversation that has `said` in every place that holds someone's text. */
export function conversation(index: number, outcome: Outcome, said = 'Hello'): ConversationReport {
  const evidence = [{ quote: 'Invented' }, { quote: said, step: 3 }];
  const attempt = {
    id: `r.${index}.1`,
    trigger: 'first' as const,
    outcome,
    endReason: 'max_turns' as const,
    analysis:
      outcome === 'failed' ? { cause: 'agent' as const, remedy: 'tools' as const, recommendation: said } : undefined,
    criteria: [{ id: 'c', label: said, required: true, outcome, reasoning: said, evidence }],
    gaps: [],
    earlierEvaluations: [],
    transcript: [{ step: 3, turn: 1, role: 'agent' as const, text: said }],
  };
  const place = { index, scenarioIndex: index, style: 'calm', channel: 'chat', repetition: 1, side: 0 } as const;
  const outcomes = { outcome, firstOutcome: outcome, running: false, recovered: false };
  return { ...place, ...outcomes, scenarioId: said, scenarioName: said, attempts: [attempt] };
}

export function runOf(conversations: ConversationReport[], changes: Partial<Run> = {}): Run {
  const count = (wanted: Outcome) => conversations.filter(({ outcome }) => outcome === wanted).length;
  return {
    id: 'r',
    kind: 'suite',
    suiteId: 's',
    suiteName: 'Shop',
    number: 4,
    planId: 'p',
    version: 9,
    status: 'finished',
    outcome: 'failed',
    firstOutcome: 'failed',
    total: conversations.length,
    counts: { passed: count('passed'), failed: count('failed'), unresolved: count('unresolved') },
    durationMs: 0,
    passedFirstTime: conversations.filter(({ outcome, recovered }) => outcome === 'passed' && !recovered).length,
    passedAfterRecovery: conversations.filter(({ recovered }) => recovered).length,
    versions: [{ agentId: 'a', name: 'support' }],
    styles: ['calm'],
    repetitions: 1,
    labels: {},
    spend: { usage: {} },
    notices: [],
    startedBy: 'operator',
    startedAt: '2027-01-02T08:00:00.000Z',
    ...changes,
  };
}

export function render(format: ReportFormat, conversations: ConversationReport[], changes?: Partial<Run>) {
  const pages = (only?: Outcome) =>
    conversations.filter(({ outcome }) => !only || outcome === only).map((one) => [one]);
  return text(FORMATS[format].write({ run: runOf(conversations, changes), pages }));
}
