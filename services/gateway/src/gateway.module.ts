import { Module } from '@nestjs/common';
import { APP_FILTER, APP_GUARD, APP_PIPE } from '@nestjs/core';
import { PlatformConnectionsModule } from '@greenroom/platform';
import { Authenticator } from './access/authenticator.ts';
import { Gate } from './access/gate.ts';
import { KeysController } from './access/keys.controller.ts';
import { Keys } from './access/keys.ts';
import { Scopes } from './access/scopes.ts';
import { Throttle } from './access/throttle.ts';
import { TokensController } from './access/tokens.controller.ts';
import { Tokens } from './access/tokens.ts';
import { PlaygroundController } from './agents/playground.controller.ts';
import { ToolEndpointController } from './agents/tool-endpoint.controller.ts';
import { ToolRelay } from './agents/tool-relay.ts';
import { TraceRelay } from './agents/trace-relay.ts';
import { TracesController } from './agents/traces.controller.ts';
import { AgentCatalogController } from './catalog/agent-catalog.controller.ts';
import { GroupsController } from './catalog/groups.controller.ts';
import { ImportsController } from './catalog/imports.controller.ts';
import { LibraryController } from './catalog/library.controller.ts';
import { PointsController } from './catalog/points.controller.ts';
import { PreparationController } from './catalog/preparation.controller.ts';
import { ScenariosController } from './catalog/scenarios.controller.ts';
import { SuitesController } from './catalog/suites.controller.ts';
import { ExportsController } from './history/exports.controller.ts';
import { ForksController } from './history/forks.controller.ts';
import { ModelRequestsController } from './history/model-requests.controller.ts';
import { ReadOnlyGuard } from './history/read-only.guard.ts';
import { RebuildController } from './history/rebuild.controller.ts';
import { ReplayController } from './history/replay.controller.ts';
import { DocumentPipe } from './http/document.pipe.ts';
import { HealthController } from './http/health.controller.ts';
import { ProblemFilter } from './http/problem.filter.ts';
import { Idempotency } from './idempotency/idempotency.ts';
import { Receipts } from './idempotency/receipts.ts';
import { GradingController } from './judging/grading.controller.ts';
import { ModelChecksController } from './judging/model-checks.controller.ts';
import { ReviewsController } from './judging/reviews.controller.ts';
import { LiveStreams } from './live/live-streams.ts';
import { AuditController } from './operations/audit.controller.ts';
import { BackupController } from './operations/backup.controller.ts';
import { ErasureController } from './operations/erasure.controller.ts';
import { ParkedController } from './operations/parked.controller.ts';
import { ReadinessController } from './operations/readiness.controller.ts';
import { ConnectionsController } from './platform/connections.controller.ts';
import { CriteriaLibrariesController } from './platform/criteria-libraries.controller.ts';
import { ComparisonsController } from './runs/comparisons.controller.ts';
import { ConversationsController } from './runs/conversations.controller.ts';
import { InsightsController } from './runs/insights.controller.ts';
import { ReportController } from './runs/report.controller.ts';
import { RunEventsController } from './runs/run-events.controller.ts';
import { RunsController } from './runs/runs.controller.ts';
import { SecretsController } from './secrets/secrets.controller.ts';
import { AllRunsController } from './tenants/all-runs.controller.ts';
import { BillController } from './tenants/bill.controller.ts';
import { ExternalIds } from './tenants/external-ids.ts';
import { FeedController } from './tenants/feed.controller.ts';
import { TenantsController } from './tenants/tenants.controller.ts';
import { Tenants } from './tenants/tenants.ts';
import { UsageController } from './tenants/usage.controller.ts';
import { WebhooksController } from './tenants/webhooks.controller.ts';

/** The HTTP API. */
@Module({
  imports: [PlatformConnectionsModule],
  controllers: [
    AgentCatalogController,
    AllRunsController,
    AuditController,
    BackupController,
    BillController,
    ComparisonsController,
    ConnectionsController,
    ConversationsController,
    CriteriaLibrariesController,
    ErasureController,
    ExportsController,
    FeedController,
    ForksController,
    GradingController,
    GroupsController,
    HealthController,
    ImportsController,
    InsightsController,
    KeysController,
    LibraryController,
    ModelChecksController,
    ModelRequestsController,
    ParkedController,
    PlaygroundController,
    PointsController,
    PreparationController,
    ReadinessController,
    RebuildController,
    ReplayController,
    ReportController,
    ReviewsController,
    RunEventsController,
    RunsController,
    ScenariosController,
    SecretsController,
    SuitesController,
    TenantsController,
    TokensController,
    ToolEndpointController,
    TracesController,
    UsageController,
    WebhooksController,
  ],
  providers: [
    Authenticator,
    ExternalIds,
    Gate,
    Idempotency,
    Keys,
    LiveStreams,
    Receipts,
    Scopes,
    Tenants,
    Throttle,
    Tokens,
    ToolRelay,
    TraceRelay,
    { provide: APP_FILTER, useClass: ProblemFilter },
    { provide: APP_GUARD, useClass: ReadOnlyGuard },
    { provide: APP_PIPE, useClass: DocumentPipe },
  ],
})
export class GatewayModule {}
