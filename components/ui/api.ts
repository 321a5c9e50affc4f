import { problemSchema, type Problem } from "@/lib/contract/problem";

/** A request that was refused or never answered. Its message is fit to show. */
export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 if no answer came. */
    readonly status: number,
    readonly code?: string,
    readonly errors: NonNullable<Problem["errors"]> = [],
  ) {
    super(message);
  }
}

type Query = Record<string, string | number | boolean | null | undefined>;

/** Adds a query string, leaving out empty values. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const search = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)]));
  return pairs.length > 0 ? `${path}?${search}` : path;
}

function refusalOf(status: number, body: unknown): ApiError {
  const problem = problemSchema.safeParse(body).data;
  if (problem) return new ApiError(problem.detail, status, problem.code, problem.errors);
  // The sign-in routes answer with `{code, message}`.
  const { message, code } = (body ?? {}) as { message?: string; code?: string };
  return new ApiError(message ?? `The server answered with status ${status}.`, status, code);
}

async function request<T>(method: string, path: string, body?: unknown): Promise<T> {
  const response = await fetch(path, {
    method,
    ...(body !== undefined && {
      headers: { "content-type": "application/json" },
      body: body instanceof Blob ? body : JSON.stringify(body),
    }),
  }).catch(() => {
    throw new ApiError("The server did not answer. Check your connection and try again.", 0);
  });
  const isJson = response.headers.get("content-type")?.includes("json");
  const answer: unknown = isJson ? await response.json() : null;
  if (!response.ok) throw refusalOf(response.status, answer);
  return answer as T;
}

export const api = {
  get: <T>(path: string, query?: Query) => request<T>("GET", withQuery(path, query)),
  post: <T>(path: string, body: unknown = {}) => request<T>("POST", path, body),
  put: <T>(path: string, body: unknown) => request<T>("PUT", path, body),
  patch: <T>(path: string, body: unknown) => request<T>("PATCH", path, body),
  delete: <T>(path: string) => request<T>("DELETE", path),
};
