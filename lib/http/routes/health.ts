import { readControl } from "../../store/control";
import { route } from "../route";

export const healthRoute = route({
  method: "get",
  path: "/healthz",
  who: ["anyone"],
  summary: "200 while the store answers, 503 otherwise",
  async handle({ services }) {
    await readControl(services.store.db);
    return { status: "ok" };
  },
});
