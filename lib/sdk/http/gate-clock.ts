// What time it is at the gate, worked out from its last answer. This machine's time of day may be far off.
import { GATE_TIME_HEADER } from "../../contract/http/gate-time";
import type { Incoming } from "./transport";

/** The time of day can step, and the steady clock stands still while a machine sleeps. */
function stopwatch() {
  const [steady, ofDay] = [performance.now(), Date.now()];
  return {
    atLeast: () => performance.now() - steady,
    atMost: () => Math.max(performance.now() - steady, Date.now() - ofDay),
  };
}

export class GateClock {
  /** A lower bound on the gate's time. Evidence is dated by it. */
  earliest: () => number = Date.now;
  /** An upper bound on the gate's time. Expiry times are compared with it. */
  latest: () => number = Date.now;

  /** Call it as a request leaves, and what it returns once the answer is in. */
  sending(): (answer: Pick<Incoming, "headers">) => void {
    const sinceSent = stopwatch();
    return ({ headers }) => {
      const [came, answered] = (headers.get(GATE_TIME_HEADER) ?? "").split("/").map(Date.parse);
      if (!came || !answered) return;
      const sinceHeard = stopwatch();
      const cached = Number(headers.get("age")) * 1000 || 0;
      this.earliest = () => answered + Math.floor(sinceHeard.atLeast());
      this.latest = () => came + cached + sinceSent.atMost();
    };
  }
}
