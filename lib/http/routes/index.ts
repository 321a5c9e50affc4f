import type { Route } from "../route";
import { grantRoutes } from "./grants";
import { changeLogRoute } from "./change-log";
import { keyRoutes } from "./keys";
import { peopleRoutes } from "./people";
import { noticeRoutes } from "./notices";

export const ROUTES: Route[] = [
  ...noticeRoutes,
  ...grantRoutes,
  ...peopleRoutes,
  ...keyRoutes,
  changeLogRoute,
];
