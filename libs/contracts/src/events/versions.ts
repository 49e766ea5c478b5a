import type { EventType } from './index.ts';

/** Turns the body of one version of an event into that of the next. It must be pure: it runs at every read. */
export type Upcaster = (data: never) => object;

/**
 * Each event type's upcasters, oldest first: the first turns version 1 into version 2. Adding one raises the version.
 * Do so when a body changes shape, or gains a field that an older release must not overlook.
 */
export const UPCASTERS: Record<EventType, readonly Upcaster[]> = {
  AttemptStarted: [],
  CustomerSpoke: [],
  AgentReplied: [],
  ToolAnswered: [],
  EndpointReached: [],
  EndpointCallsCounted: [],
  SpecialistChosen: [],
  HandedOff: [],
  KnowledgeUsed: [],
  AgentThought: [],
  ReplyAbandoned: [],
  GapFound: [],
  WorldOpened: [],
  SandboxSessionOpened: [],
  StateChanged: [],
  ReferencePlayed: [],
  SpansReceived: [],
  TracesAwaited: [],
  ConversationEnded: [],
  LateRequestRecorded: [],

  AgentDrafted: [],
  DraftProposed: [],
  DraftAdopted: [],
  AgentPublished: [],
  AgentErased: [],
  SuiteDescribed: [],
  DraftPinned: [],
  ScenarioLinked: [],
  ScenarioSaved: [],
  ScenarioArchived: [],
  ScenarioErased: [],
  SuiteErased: [],
  ScenariosGrouped: [],
  ScenariosOrdered: [],
  CriterionSaved: [],
  CriterionRemoved: [],
  CriteriaOrdered: [],
  ScenarioStored: [],
  WorldTextStored: [],
  PointSaved: [],

  ChatOpened: [],
  ChatEnded: [],

  AttemptEvaluated: [],
  VerdictReviewed: [],

  FeedItemAdded: [],

  ExportOpened: [],
  EventCopied: [],

  DeliveryParked: [],
  RunErased: [],
  TenantErased: [],
  ContentErased: [],
  SigningKeyRotated: [],
  EventErased: [],
  HeadsRecorded: [],
  RunExported: [],

  PlanFrozen: [],
  ScenariosListed: [],
  ScenarioFrozen: [],

  ConnectionSaved: [],
  ConnectionRemoved: [],
  CriteriaLibrarySaved: [],
  CriteriaLibraryRemoved: [],

  RunStarted: [],
  AttemptScheduled: [],
  AttemptSettled: [(data: object) => ({ ...data, latestDecides: true })],
  PlaceFreed: [],
  EvaluationAwaited: [],
  RoundStarted: [],
  RunReopened: [],
  RescoreRequested: [],
  RescoreAbandoned: [],
  RunStopped: [],
  ConversationSkipped: [],
  RunFinished: [],
  RunNumbered: [],

  TextShared: [],

  TenantCreated: [],
  TenantIdentified: [],
  TenantRenamed: [],
  TenantSuspended: [],
  TenantResumed: [],
  TenantConfigured: [],
  TenantLimited: [],
  KeyCreated: [],
  KeyRevoked: [],
  WebhookCreated: [],
  WebhookDisabled: [],
  WebhookRemoved: [],

  UsageRecorded: [],
};

/** The version in which this release writes the event. */
export const versionOf = (type: EventType): number => UPCASTERS[type].length + 1;
