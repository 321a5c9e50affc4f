import type { Route } from "../route";
import { changeLogRoute } from "./change-log";
import { keyRoutes } from "./keys";
import { peopleRoutes } from "./people";

export const ROUTES: Route[] = [...peopleRoutes, ...keyRoutes, changeLogRoute];
