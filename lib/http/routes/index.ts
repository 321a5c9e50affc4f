import type { Route } from "../route";
import { policyRoutes } from "./policy";
import { actionRoutes } from "./actions";
import { decisionRoutes } from "./decisions";
import { haltRoutes } from "./halts";
import { healthRoute } from "./health";
import { metricsRoute } from "./metrics";
import { queueRoutes } from "./queues";
import { runRoutes } from "./runs";
import { traceRoutes } from "./traces";
import { streamRoute } from "./stream";
import { grantRoutes } from "./grants";
import { changeLogRoute } from "./change-log";
import { keyRoutes } from "./keys";
import { peopleRoutes } from "./people";
import { noticeRoutes } from "./notices";

export const ROUTES: Route[] = [
  ...policyRoutes,
  ...actionRoutes,
  ...decisionRoutes,
  ...haltRoutes,
  ...queueRoutes,
  ...runRoutes,
  ...traceRoutes,
  streamRoute,
  healthRoute,
  metricsRoute,
  ...noticeRoutes,
  ...grantRoutes,
  ...peopleRoutes,
  ...keyRoutes,
  changeLogRoute,
];
