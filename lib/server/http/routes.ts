import { keyRoutes } from "../access/keys.routes";
import { peopleRoutes } from "../access/people.routes";
import { secondFactorRoutes } from "../access/second-factor.routes";
import { actionRoutes } from "../actions/actions.routes";
import { allowanceRoutes } from "../actions/allowances.routes";
import { decisionRoutes } from "../actions/decisions.routes";
import { connectionRoutes } from "../actions/connections.routes";
import { gatewayRoutes } from "../actions/gateways.routes";
import { grantRoutes } from "../actions/grants/grants.routes";
import { inquiryRoutes } from "../actions/inquiry.routes";
import { queueRoutes } from "../actions/queries/queues.routes";
import { runRequestRoute } from "../actions/run-requests.routes";
import { auditRoute } from "../audit/audit.routes";
import { changeLogRoute } from "../audit/change-log.routes";
import { erasureRoute } from "../audit/erasure/erasure.routes";
import { publishingRoutes } from "../authoring/publishing.routes";
import { suggestionRoutes } from "../authoring/suggestions.routes";
import { insightRoutes } from "../insights/insights.routes";
import { metricsRoute } from "./metrics.routes";
import { observingRoutes } from "../authoring/observing.routes";
import { draftRoutes } from "../authoring/drafts.routes";
import { noticeRoutes } from "../notices/notices.routes";
import { oauthRoutes } from "../oauth/oauth.routes";
import { runUndoRoutes } from "../runs/undo/run-undo.routes";
import { haltRoutes } from "../policy/halts.routes";
import { policyRoutes } from "../policy/versions.routes";
import { restoreRoute } from "../restores/restores.routes";
import type { Route } from "../routing/route";
import { runRoutes } from "../runs/runs.routes";
import { traceRoutes } from "../runs/traces.routes";
import type { Services } from "../services";
import { slackRoutes } from "../slack/slack.routes";
import { watchDraftRoutes } from "../authoring/watch-trial.routes";
import { watchRoutes } from "../watches/watches.routes";
import { healthRoute } from "./health.routes";
import { sendRoute } from "./sends.routes";
import { streamRoute } from "./stream.routes";

/** The console's client takes its types from this table. */
export const ROUTES = [
  ...policyRoutes,
  ...publishingRoutes,
  ...draftRoutes,
  ...observingRoutes,
  ...insightRoutes,
  ...suggestionRoutes,
  ...actionRoutes,
  ...decisionRoutes,
  ...allowanceRoutes,
  ...connectionRoutes,
  ...haltRoutes,
  restoreRoute,
  ...inquiryRoutes,
  ...queueRoutes,
  ...watchRoutes,
  ...watchDraftRoutes,
  ...runRoutes,
  runRequestRoute,
  ...runUndoRoutes,
  ...traceRoutes,
  streamRoute,
  sendRoute,
  healthRoute,
  metricsRoute,
  ...noticeRoutes,
  ...slackRoutes,
  ...grantRoutes,
  ...peopleRoutes,
  ...secondFactorRoutes,
  ...gatewayRoutes,
  ...keyRoutes,
  ...oauthRoutes,
  changeLogRoute,
  auditRoute,
  erasureRoute,
] satisfies Route<Services>[];
