// A case for each route in the table, at its usual size and at its limit.
import { ROUTES } from "../../../lib/server/http/routes";
import { requestsFor } from "../../teams/requests";
import { KINDS } from "../../teams/subjects";
import { BY_HAND } from "./by-hand";
import { enlarged, LARGEST_ARGS } from "./largest";

/** An answer that streams is left after this long, and no further request is begun. */
const PATIENCE_MS = 500;

/** Resolves to the status. */
export async function send(
  { gate },
  { headers },
  { method = "GET", url, body },
  patience = PATIENCE_MS,
) {
  const response = await fetch(gate.url + url, {
    ...{ method, body: typeof body === "string" ? body : JSON.stringify(body) },
    headers: { "content-type": "application/json", ...headers },
  });
  const signal = AbortSignal.timeout(patience);
  await Promise.allSettled([response.body?.pipeTo(new WritableStream(), { signal })]);
  return response.status;
}

function callersOf({ people, programs }, { who }) {
  const isFor = (pattern: RegExp) => who.some((it) => pattern.test(it));
  const insider = isFor(/viewer|reviewer|anyone/) ? [people.insider] : [];
  const admin = isFor(/viewer|reviewer|admin/) ? [people.admin] : [];
  const keys = Object.keys(programs).filter((kind) => who.includes(kind));
  return [...insider, ...keys.map((kind) => programs[kind]), ...admin];
}

/** Every way to ask a reading route, and the first way that a changing one takes. */
async function tryEach(scene, route, tries) {
  let [status, took, until] = [0, null, Infinity];
  for (const one of tries) {
    const answered = await send(scene, one.caller, one.request);
    if (took === null) status = answered;
    if (answered < 300 && !took) [took, until] = [one, performance.now() + PATIENCE_MS];
    if (took && (route.method !== "get" || performance.now() > until)) break;
  }
  return { status, took };
}

function atLimit(route, { method, url, body }) {
  const [path, query] = url.split("?");
  const larger = new URLSearchParams(
    enlarged(route.query, Object.fromEntries(new URLSearchParams(query))),
  );
  return {
    method,
    url: `${path}?${larger}`,
    body: body && JSON.stringify(enlarged(route.body, body)),
  };
}

async function byHand(scene, route, made) {
  const { caller = scene.people.admin, id, query, body } = await made;
  const url = `${route.path.replace(":id", id)}?${new URLSearchParams(query)}`;
  const method = route.method.toUpperCase();
  return () => send(scene, caller, { method, url, body: method === "GET" ? undefined : body });
}

export const routeCases = ROUTES.map((route) => {
  /** The kind of action and the caller that the route took at its usual size. */
  let found;
  const name = `${route.method.toUpperCase()} ${route.path}`;
  return {
    name,
    async prepare(scene, size) {
      const isLimit = size === "limit";
      // What it found on another store is of no use on this one.
      if (!isLimit) found = undefined;
      if (name in BY_HAND) return byHand(scene, route, BY_HAND[name](scene, isLimit));
      const kinds = isLimit ? [found?.kind ?? "waiting"] : Object.keys(KINDS);
      await scene.plant("hidden", kinds, isLimit ? LARGEST_ARGS : {});
      scene.clock.at = Date.now();
      const callers = isLimit && found ? [found.caller] : callersOf(scene, route);
      const subjects = scene.subjects.hidden.filter(({ kind }) => kinds.includes(kind));
      const tries = [];
      for (const subject of route.path.includes("/:") || route.method !== "get"
        ? subjects
        : subjects.slice(0, 1))
        for (const request of await requestsFor(scene, route, [subject]))
          for (const caller of callers)
            tries.push({
              kind: subject.kind,
              caller,
              request: isLimit ? atLimit(route, request) : request,
            });
      return async () => {
        const { status, took } = await tryEach(scene, route, isLimit ? tries.slice(0, 12) : tries);
        found ??= took;
        return status;
      };
    },
    changes: route.method !== "get",
  };
});
