// The events' bodies: proto gives their fields, and this file says what each Struct among those holds.
import type { DescMessage, MessageShape } from '@bufbuild/protobuf';
import type {
  Agent,
  Connection,
  CriteriaLibrary,
  EarlierMessage,
  Guidance,
  Handoff,
  Models,
  PlannedCriterion,
  PlannedScenario,
  ReferenceCall,
  Sandbox,
  SavedCriterion,
  SavedScenario,
  SavedWorld,
} from '@greenroom/definitions';
import type { JsonObject } from '@greenroom/json';
import type { BillLine } from '../records/bill.ts';
import type { BlankedEvents, ErasedSubject, Proof, RecordedHead, RotationReason } from '../records/audit.ts';
import type { PlanEntry, PointDefinition } from '../records/catalog.ts';
import type { Fault } from '../records/fault.ts';
import type { Decision, JudgeRecord } from '../records/judging.ts';
import type { Gap } from '../records/gap.ts';
import type { StoredRequest } from '../records/model-request.ts';
import type {
  AgentVersion,
  BeforeReviews,
  ChangeCounts,
  ComparisonVerdict,
  ConversationKey,
  Counts,
  Head,
  Replay,
  Rescore,
  Rework,
  ReworkFailure,
  RunDefinition,
  RunStop,
  Seal,
  Trigger,
} from '../records/run.ts';
import type { StateChange } from '../records/state.ts';
import type { AgentSpan, Traced } from '../records/span.ts';
import type { AccessRole, MonthlyUsage, TenantLimits, TenantSettings, WebhookTopic } from '../records/tenant.ts';
import type { Button, Card, EndReason, ToolCall, ToolRequest, Visibility } from '../records/transcript.ts';
import type { Tokens, Usage } from '../records/usage.ts';
import type { AttemptResult, Outcome, Verdict } from '../records/verdict.ts';
import type { ChatOptions } from '../requests/playground.ts';
import type { FeedItem } from '../views/all-tenants.ts';
import type * as attempt from '../generated/greenroom/v1/attempt_pb.ts';
import type * as catalog from '../generated/greenroom/v1/catalog_pb.ts';
import type * as chat from '../generated/greenroom/v1/chat_pb.ts';
import type * as evaluation from '../generated/greenroom/v1/evaluation_pb.ts';
import type * as feed from '../generated/greenroom/v1/feed_pb.ts';
import type * as opened from '../generated/greenroom/v1/opened_pb.ts';
import type * as operations from '../generated/greenroom/v1/operations_pb.ts';
import type * as plan from '../generated/greenroom/v1/plan_pb.ts';
import type * as platform from '../generated/greenroom/v1/platform_pb.ts';
import type * as run from '../generated/greenroom/v1/run_pb.ts';
import type * as sharedText from '../generated/greenroom/v1/shared_text_pb.ts';
import type * as tenant from '../generated/greenroom/v1/tenant_pb.ts';
import type * as usage from '../generated/greenroom/v1/usage_pb.ts';

type Fields<M> = Omit<M, '$typeName' | '$unknown'>;
type Narrowed<M, Shapes> = Omit<Fields<M>, keyof Shapes> & Pick<Shapes, keyof Shapes & keyof M>;

/**
 * The events of one generated proto file, by name, as plain JSON.
 * `Shapes` says, by field name, which document or set of words a Struct or string field holds.
 */
type EventsOf<Generated, Shapes = object> = {
  [
    Export in keyof Generated as Export extends `${infer Name}Schema` ? Name : never
  ]: Generated[Export] extends DescMessage ? Narrowed<MessageShape<Generated[Export]>, Shapes> : never;
};

export type AttemptEvents = EventsOf<
  Omit<typeof attempt, 'ReferencePlayedSchema'>,
  {
    conversation: ConversationKey;
    visibility: Visibility;
    history?: EarlierMessage[];
    gap: Omit<Gap, 'turn'>;
    status: 'scripted' | 'continue' | 'done' | 'gave_up';
    tokens?: Tokens;
    native?: JsonObject;
    calls?: ToolRequest[];
    card?: Card;
    buttons?: Button[];
    approvalOf?: string[];
    call: ToolCall;
    spans: AgentSpan[];
    traced?: Traced;
    handoff: Handoff;
    endReason: EndReason;
    fault?: Fault;
    usage: Usage;
    requests?: StoredRequest[];
    changes?: StateChange[];
  }
> &
  EventsOf<Pick<typeof attempt, 'ReferencePlayedSchema'>, { calls: ReferenceCall[]; changes?: StateChange[] }>;

export type CatalogEvents = EventsOf<
  typeof catalog,
  {
    agent: Agent;
    models: Models;
    guidance?: Guidance;
    world?: SavedWorld;
    sandbox?: Sandbox;
    scenario: SavedScenario;
    criterion: SavedCriterion;
    point: PointDefinition;
  }
>;

export type ChatEvents = EventsOf<
  typeof chat,
  { agentVersion: AgentVersion; options: ChatOptions; world?: SavedWorld; endReason: EndReason; fault?: Fault }
>;

export type EvaluationEvents = EventsOf<
  typeof evaluation,
  {
    result: AttemptResult;
    verdicts: Verdict[];
    evaluated: Head;
    judge?: JudgeRecord;
    outcome: Decision;
    requests?: StoredRequest[];
  }
>;

export type FeedEvents = EventsOf<typeof feed, { type: FeedItem['type']; outcome?: Outcome }>;

export type OpenedEvents = EventsOf<typeof opened>;

export type OperationsEvents = EventsOf<
  typeof operations,
  { proof?: Proof; subject: ErasedSubject; blanked: BlankedEvents[]; reason: RotationReason; heads: RecordedHead[] }
>;

export type PlanEvents = EventsOf<
  typeof plan,
  {
    guidance?: Guidance;
    world?: SavedWorld;
    criteria?: PlannedCriterion[];
    entries: PlanEntry[];
    scenario: PlannedScenario;
  }
>;

export type RunEvents = EventsOf<
  typeof run,
  {
    run: RunDefinition;
    conversation: ConversationKey;
    trigger: Trigger;
    result: AttemptResult;
    seal: Seal;
    counts: Counts;
    stop: RunStop;
    rework: Rework;
    rescore: Rescore;
    replays: Replay[];
    verdict?: ComparisonVerdict;
    changes?: ChangeCounts;
    fault: Fault;
    beforeReviews?: BeforeReviews;
    reworkFailure?: ReworkFailure;
    outcome: Outcome;
  }
>;

export type PlatformEvents = EventsOf<typeof platform, { connection: Connection; library: CriteriaLibrary }>;

export type SharedTextEvents = EventsOf<typeof sharedText>;

export type TenantEvents = EventsOf<
  typeof tenant,
  { settings: TenantSettings; limits: TenantLimits; role: AccessRole; topics: WebhookTopic[] }
>;

export type UsageEvents = EventsOf<
  typeof usage,
  { source: 'run' | 'request' | 'upgrade'; months: MonthlyUsage[]; lines?: BillLine[] }
>;
