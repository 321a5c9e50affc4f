"""Countersign for Python 3.10 and later. This core is one file, standard library only.

    @guard("issue_refund")
    def refund(order_id: str, amount: float) -> dict[str, Any]:
        return billing.refund(order_id, amount, current_attempt().idempotency_key)

    with options(key="ticket-7/refund"):
        print(refund("A1", 120).message)

It reads COUNTERSIGN_URL and COUNTERSIGN_KEY, and follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
"""

import asyncio
import concurrent.futures
import dataclasses
import functools
import hashlib
import http.client
import inspect
import json
import math
import os
import random
import re
import sys
import threading
import time
import urllib.request
import uuid
import warnings
import weakref
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from datetime import date, datetime, time as time_of_day
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any, Generic, Literal, ParamSpec, Protocol, TypeVar, overload
from urllib.parse import quote, urlsplit

__all__ = ["Attempt", "GateError", "NothingHappened", "Result",
           "current_attempt", "guard", "options", "run"]

P = ParamSpec("P")
R = TypeVar("R")
Json = dict[str, Any]

_DONE = ("verified", "completed")
_UNGATED_TIMEOUT = 3600.0
_DOWN = ("unreachable", "unavailable", "internal")
# What LangGraph, or an adapter, raises to stop a tool partway and resume it. That is no outcome.
_PAUSES = ("GraphInterrupt", "_Paused")
# What frameworks hand to a tool besides the model's arguments, by the name of its type.
_INJECTED = re.compile(r"\b(RunnableConfig|ToolRuntime|Injected\w+|Callbacks|\w*CallbackManager\w*"
                       r"|RunContextWrapper|ToolContext)\b")
_REQUEST_BYTES, _RESULT_BYTES = 64 * 1024, 256 * 1024
_WITHHELD = "Its result is withheld, because the gate could not be told of it."
_BY_ITS_OWN_ACCOUNT = "This was done, by the tool's own account."
_UNREPORTED = ("This was attempted, but its effect could not be confirmed. "
               "Do not repeat it, and do not say that it succeeded or that it failed.")


class NothingHappened(Exception):
    """Raised by a tool that is sure it changed nothing. Any other error is ambiguous."""

    def __init__(self, message: str = "", *, retryable: bool = False) -> None:
        super().__init__(message)
        self.retryable = retryable


class GateError(Exception):
    """The gate is unreachable, or refused the request itself. The tool has not run."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class _Misconfigured(GateError):
    """No gate was asked, so none was found to be down."""


@dataclass(frozen=True)
class Attempt:
    n: int
    idempotency_key: str
    timeout: float  # seconds from the grant until the attempt counts as lost
    grant: str | None


@dataclass(frozen=True)
class Result(Generic[R]):
    state: str
    reason: str | None
    message: str
    url: str
    action: Json
    result: R | None
    error: Exception | None

    def __str__(self) -> str:
        """What a framework hands to the model."""
        own = not self.action or self.action.get("observed")
        if own and self.state == "completed" and self.result is not None:
            return str(self.result)
        reply = "" if self.result is None else f"\nThe tool's own reply: {self.result}"
        return self.message + reply


@dataclass(frozen=True)
class _Scope:
    """What `run`, or the guarded tool that the caller is inside, says of a call."""

    #: The id of the run, given the one that the call would have outside.
    id_for: Callable[[str | None], str | None] = lambda found: found
    request: Sequence[str] | None = None
    context: Json | None = None
    on_behalf_of: str | None = None


_scope: ContextVar[_Scope] = ContextVar("countersign.scope", default=_Scope())
_attempt: ContextVar[Attempt] = ContextVar("countersign.attempt")
_options: ContextVar[Json] = ContextVar("countersign.options", default={})


def current_attempt() -> Attempt:
    """The attempt that the calling tool runs under."""
    return _attempt.get()


@contextmanager
def options(*, key: str | None = None, wait: float | None = None, on_behalf_of: str | None = None,
            rationale: str | None = None, trace_id: str | None = None,
            context: Json | None = None, settle_wait: float | None = None) -> Iterator[None]:
    """Applies to the guarded calls inside. The same key resumes the same action."""
    given = {"key": key, "wait": wait, "onBehalfOf": on_behalf_of, "rationale": rationale,
             "run": trace_id and {"traceId": trace_id}, "context": context,
             "settleWait": settle_wait}
    token = _options.set(_options.get() | {k: v for k, v in given.items() if v is not None})
    try:
        yield
    finally:
        _options.reset(token)


@contextmanager
def run(*, request: str | Sequence[str] | None = None, context: Json | None = None,
        on_behalf_of: str | None = None, id: str | None = None) -> Iterator[None]:
    """Makes one run of the guarded calls inside. `request` is what the user has said.

    Without an `id` it takes that of the first trace that begins inside it. A trace that was there
    before may hold other users' runs, which must not share its lists.
    """
    before, own = (_active_run() or {}).get("traceId"), {"id": id} if id else {}

    def id_for(found: str | None) -> str:
        return own.setdefault("id", found if found and found != before else uuid.uuid4().hex)

    said = [request] if isinstance(request, str) else request
    token = _scope.set(_Scope(id_for, said, context, on_behalf_of))
    try:
        yield
    finally:
        _scope.reset(token)


class _Decorator(Protocol):
    @overload
    def __call__(  # type: ignore
        self, tool: Callable[P, Coroutine[Any, Any, R]], /
    ) -> Callable[P, Coroutine[Any, Any, Result[R]]]: ...

    @overload
    def __call__(self, tool: Callable[P, R], /) -> Callable[P, Result[R]]: ...


def guard(name: str, *, wait: float = math.inf, settle_wait: float = math.inf,
          signed: bool = False, when_unreachable: Literal["stop", "run"] = "stop") -> _Decorator:
    """Puts a plain or async function behind the gate.

    `wait` is seconds to wait for a person, and `settle_wait` seconds to wait for evidence.
    `when_unreachable="run"` runs it, unchecked and unrecorded, if the proposal gets no answer.
    """
    if when_unreachable not in ("stop", "run"):
        raise ValueError(f'when_unreachable must be "stop" or "run", not {when_unreachable!r}.')

    def decorate(tool: Callable[..., Any]) -> Callable[..., Any]:
        if inspect.isgeneratorfunction(tool) or inspect.isasyncgenfunction(tool):
            raise TypeError(f"{name} is a generator, which would act after its attempt.")

        def begin(args: tuple[Any, ...], kwargs: Json) -> tuple[_Call, Callable[..., Any]]:
            named, bound_tool = _bind(tool, args, kwargs)
            terms = {"tool": name, "args": named, "signed": signed, "wait": wait,
                     "settleWait": settle_wait, "whenUnreachable": when_unreachable}
            return _Call(terms), bound_tool

        def plain(*args: Any, **kwargs: Any) -> Result[Any]:
            call, bound_tool = begin(args, kwargs)
            return call.carry_out(bound_tool)

        async def awaitable(*args: Any, **kwargs: Any) -> Result[Any]:
            return await _in_thread(*begin(args, kwargs))

        return functools.wraps(tool)(awaitable if inspect.iscoroutinefunction(tool) else plain)

    return decorate


def _bind(tool: Callable[..., Any], args: tuple[Any, ...],
          kwargs: Json) -> tuple[Json, Callable[..., Any]]:
    """The arguments as JSON, and a tool that takes them so and has its `self` and the like."""
    signature = inspect.signature(tool)
    bound = signature.bind(*args, **kwargs)
    bound.apply_defaults()
    given: Json = {}
    kept: Json = {}
    for name, value in bound.arguments.items():
        parameter = signature.parameters[name]
        injected = _INJECTED.search(str(parameter.annotation))
        if name in ("self", "cls"):
            tool = functools.partial(tool, value)
        elif parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            raise TypeError(f"A guarded tool takes its arguments by name, and {name} cannot be.")
        elif injected and (injected[0] == "RunnableConfig" or not _is_json(value)):
            kept[name] = value
        else:
            given |= value if parameter.kind is parameter.VAR_KEYWORD else {name: value}

    def granted(**envelope: Any) -> Any:
        try:
            typed = {name: _like(given.get(name), value) for name, value in envelope.items()}
            signature.replace(parameters=[it for it in signature.parameters.values()
                                          if it.name not in ("self", "cls")]).bind(**typed, **kept)
        except (TypeError, ValueError, ArithmeticError) as error:
            raise NothingHappened(f"The amended arguments do not fit the tool: {error}") from error
        return tool(**typed, **kept)

    return {name: _to_json(value, name) for name, value in given.items()}, granted


def _is_json(value: Any) -> bool:
    if isinstance(value, (dict, list, tuple)):
        return all(map(_is_json, value.values() if isinstance(value, dict) else value))
    return isinstance(value, (str, int, float, type(None))) and not isinstance(value, Enum)


def _to_json(value: Any, place: str) -> Any:
    if isinstance(value, Enum):
        return _to_json(value.value, place)
    if isinstance(value, (str, int, float, type(None))):
        return value
    if isinstance(value, Decimal):  # A number, so that rules can compare it, unless that rounds it.
        exact = value.is_finite() and abs(value) < 2**53 and Decimal(str(float(value))) == value
        return float(value) if exact else str(value)
    if isinstance(value, (date, time_of_day)):
        return value.isoformat()
    if isinstance(value, (uuid.UUID, PurePath)):
        return str(value)
    if isinstance(value, dict):
        return {_to_json(key, place): _to_json(it, f"{place}.{key}") for key, it in value.items()}
    if isinstance(value, (list, tuple)):
        return [_to_json(it, place) for it in value]
    if isinstance(value, (set, frozenset)):
        return sorted((_to_json(it, place) for it in value), key=json.dumps)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _to_json({it.name: getattr(value, it.name) for it in dataclasses.fields(value)},
                        place)
    if hasattr(value, "model_dump"):
        with suppress(TypeError):  # Pydantic's own JSON would make text of every Decimal.
            return _to_json(value.model_dump(by_alias=True), place)
        return value.model_dump(by_alias=True, mode="json")
    raise TypeError(f"{place} is of the type {type(value).__name__}, which cannot be sent as JSON.")


def _like(given: Any, value: Any) -> Any:
    """A value of the envelope, in the type in which the caller gave it."""
    if value is None or _is_json(given):
        return value
    kind: Any = type(given)
    if json.loads(json.dumps(_to_json(given, ""))) == value:
        return given
    if hasattr(given, "model_validate"):
        return given.model_validate(value)
    if isinstance(given, (date, time_of_day)):
        return kind.fromisoformat(str(value).replace("Z", "+00:00"))
    if isinstance(given, (list, tuple, set, frozenset)) and isinstance(value, list):
        items = list(given) or [None]
        return kind(_like(items[min(n, len(items) - 1)], it) for n, it in enumerate(value))
    if isinstance(given, dict) and isinstance(value, dict):
        return {key: _like(given.get(key), it) for key, it in value.items()}
    if dataclasses.is_dataclass(given) and isinstance(value, dict):
        return kind(**{key: _like(getattr(given, key, None), it) for key, it in value.items()})
    return kind(str(value) if isinstance(given, (Decimal, uuid.UUID)) else value)


def _digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def _graph_config() -> Json:
    """What LangGraph knows of the caller's task. A framework that is not loaded is not in use."""
    runnables = sys.modules.get("langchain_core.runnables.config")
    config = runnables and runnables.var_child_runnable_config.get()
    return dict((config or {}).get("configurable") or {})


_calls_by_replay: weakref.WeakKeyDictionary[Any, Counter[str]] = weakref.WeakKeyDictionary()
_counting = threading.Lock()


def _key_of(terms: Json) -> str:
    """LangGraph replays a paused task from its start, so there a call is known by its place."""
    graph = _graph_config()
    if "__pregel_scratchpad" not in graph:
        return str(uuid.uuid4())
    outer = _attempt.get(None)
    call = _digest(graph.get("thread_id"), graph["checkpoint_ns"], outer and outer.idempotency_key,
                   *map(terms.get, ("tool", "args", "onBehalfOf", "context")))
    with _counting:
        replay = graph["__pregel_scratchpad"].get_null_resume  # One for each replay of a task.
        calls = _calls_by_replay.setdefault(replay, Counter())
        calls[call] += 1
        return f"{call}/{calls[call]}"


def _active_run() -> Json | None:
    """The Agents SDK's trace, else OpenTelemetry's, else LangGraph's thread."""
    agents, otel = sys.modules.get("agents.tracing"), sys.modules.get("opentelemetry.trace")
    trace, span = agents and agents.get_current_trace(), agents and agents.get_current_span()
    if trace and trace.trace_id != "no-op":
        return {"traceId": trace.trace_id, "spanId": span and span.span_id,
                "taskId": _label(getattr(trace, "group_id", None))}
    thread = _graph_config().get("thread_id")
    active = otel and otel.get_current_span().get_span_context()
    if active and active.is_valid:
        return {"traceId": f"{active.trace_id:032x}", "spanId": f"{active.span_id:016x}",
                "taskId": _label(thread)}
    return None if thread is None else {"traceId": _digest(thread)[:32], "taskId": _label(thread)}


def _run_of(conversation: Any, on_behalf_of: str | None) -> Json | None:
    """Without a trace or a thread, an adapter names what tells its conversation from all others."""
    scope, found = _scope.get(), _active_run() or {}
    if conversation and not found:
        found = {"traceId": _digest(conversation, on_behalf_of, scope.context)[:32]}
    trace_id = scope.id_for(found.get("traceId"))
    if trace_id == found.get("traceId"):
        return found or None
    return {"traceId": trace_id, "taskId": found.get("taskId")}


def _cut(text: str, most_bytes: int) -> Json:
    start = text[:most_bytes + 1].encode(errors="replace")
    return {"text": start[:most_bytes].decode(errors="ignore"), "cut": len(start) > most_bytes}


def _label(name: Any) -> str | None:
    return "".join(filter(str.isprintable, str(name or "")))[:100] or None


async def _in_thread(call: "_Call", tool: Callable[..., Any] | None) -> Result[Any]:
    """Each call has its own thread, since a few long waits would fill the loop's shared pool."""
    loop = asyncio.get_running_loop()
    done: concurrent.futures.Future[Result[Any]] = concurrent.futures.Future()
    done.set_running_or_notify_cancel()

    def on_loop(**args: Any) -> Any:
        return tool and asyncio.run_coroutine_threadsafe(tool(**args), loop).result()

    def work() -> None:
        try:
            done.set_result(call.carry_out(on_loop) if tool else call.propose_only())
        except BaseException as error:
            done.set_exception(error)

    threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
    try:
        return await asyncio.wrap_future(done)
    finally:
        call.abandoned = True


@functools.cache
def _opener(host: str | None) -> urllib.request.OpenerDirector:
    """Follows no redirect and raises for no status. Loopback is never reached through a proxy."""
    plain, secure = (os.environ.get(name) or os.environ.get(name.upper()) or ""
                     for name in ("http_proxy", "https_proxy"))
    named = {"http": plain.strip(), "https": secure.strip() or plain.strip()}
    is_loopback = host in ("localhost", "127.0.0.1", "::1")
    proxies = {scheme: proxy for scheme, proxy in named.items() if proxy and not is_loopback}
    opener = urllib.request.OpenerDirector()
    for handler in (urllib.request.ProxyHandler(proxies), urllib.request.HTTPHandler(),
                    urllib.request.HTTPSHandler(), urllib.request.UnknownHandler()):
        opener.add_handler(handler)
    return opener


def _send(path: str, body: Json | None = None, patience: float = 2) -> Json:
    """Repeats an unanswered request for `patience` seconds. Every request is safe to repeat."""
    address = os.environ.get("COUNTERSIGN_URL", "").strip().rstrip("/") or "http://127.0.0.1:3000"
    key = os.environ.get("COUNTERSIGN_KEY", "").strip()
    url = urlsplit(address)
    if url.scheme not in ("http", "https") or not key:
        needed = "Set COUNTERSIGN_KEY, and COUNTERSIGN_URL to an http URL."
        raise _Misconfigured("unreachable", needed)
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    text = json.dumps(body, allow_nan=False, ensure_ascii=False).encode() if body else None
    give_up_at, delay = math.inf, 0.1
    while True:
        try:
            request = urllib.request.Request(f"{address}/api/v1{path}", text, headers)
            sent = time.monotonic(), time.time()
            with _opener(url.hostname).open(request, timeout=40) as response:
                answer: Json = json.load(response)
            _gate_clock.note(response.getheader("Countersign-Time"), sent)
            if response.status < 300:
                return answer
            failure = GateError(answer.get("code", "unreachable"), answer.get("detail", ""))
            if response.status < 500 and response.status != 429:
                raise failure
            delay = max(delay, float(response.getheader("Retry-After", "0")))
        except (OSError, ValueError, http.client.HTTPException) as error:
            failure = GateError("unreachable", f"Countersign cannot be reached ({error}).")
        give_up_at = min(give_up_at, time.monotonic() + patience)
        if time.monotonic() + delay > give_up_at:
            raise failure
        time.sleep(delay)
        delay = min(delay * 2, 2) * random.uniform(0.75, 1)


def _seconds(moment: str) -> float:
    return datetime.fromisoformat(moment.replace("Z", "+00:00")).timestamp()


class _GateClock:
    """The gate's time, worked out from its last answer. This machine's may be far off."""

    def __init__(self) -> None:
        self.last = time.time(), (time.monotonic(), time.time())

    def note(self, header: str | None, sent: tuple[float, float]) -> None:
        if header:
            self.last = _seconds(header.split("/")[0]), sent

    def until(self, moment: str) -> float:
        """The seconds that are sure to be left. The steady clock stops while a machine sleeps."""
        came, (steady, of_day) = self.last
        return _seconds(moment) - came - max(time.monotonic() - steady, time.time() - of_day)


_gate_clock = _GateClock()


def _is_pause(error: Exception) -> bool:
    return any(kind.__name__ in _PAUSES for kind in type(error).__mro__)


def _waits_for_person(action: Json) -> bool:
    return bool(action) and action["guidance"]["waitsFor"] == "person"


def _told_of(reply: Any, action: Json) -> Json:
    """All of a write's reply, since a resumed call gets it back. Of a read's, what a list needs."""
    last, told = action["lastAttempt"], {}
    is_read = action["envelope"]["impact"] in ("read", None)  # One with no entry may be.
    if is_read and not (last.get("remembers") or last.get("keep")):
        return {}
    with suppress(TypeError, ValueError, RecursionError):
        result = _to_json(reply, "result")
        if last.get("keep"):
            text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
            told["kept"] = _cut(result if isinstance(result, str) else text, last["keep"])
        if is_read and isinstance(result, dict) and "result" not in last["needs"]:
            result = {key: it for key, it in result.items() if f"result.{key}" in last["needs"]}
        size = len(json.dumps(result, ensure_ascii=False, allow_nan=False).encode())
        if size <= _RESULT_BYTES and (last.get("remembers") or not is_read):
            told["result"] = result
    return told


class _Call:
    """One guarded call: it proposes, waits, claims, runs, reports and retries."""

    def __init__(self, terms: Json) -> None:
        terms = terms | _options.get()
        self.wait_until = time.monotonic() + terms.pop("wait")
        self.settle_wait: float = terms.pop("settleWait")
        self.runs_anyway: bool = terms.pop("whenUnreachable") == "run"
        scope, found = _scope.get(), terms.pop("found", {})
        self.said = list(found.get("request", []) if scope.request is None else scope.request)
        if scope.on_behalf_of and not terms.get("onBehalfOf"):
            terms["onBehalfOf"] = scope.on_behalf_of
        if scope.context:
            terms["context"] = scope.context | (terms.get("context") or {})
        place = terms.get("run") or _run_of(found.get("conversation"), terms.get("onBehalfOf"))
        self.proposal: Json = terms | {"run": place, "key": terms.get("key") or _key_of(terms)}
        self.abandoned = False
        self.ran = 0
        self.reply: Any = None
        self.error: Exception | None = None

    def propose(self, claim: Json) -> Json:
        """Names the last thing that the user said, and sends what they said only if asked."""
        proposal, said = self.proposal | claim, [it for it in dict.fromkeys(self.said) if it]

        def request_of(text: str) -> Json:
            request = _cut(text, _REQUEST_BYTES)
            return request | {"key": _digest(request)}

        if said and proposal["run"]:
            proposal["run"] = proposal["run"] | {"requestKey": request_of(said[-1])["key"]}
        try:
            return _send("/actions", proposal)
        except GateError as error:
            if error.code != "request_wanted":
                raise
        for text in said:
            _send(f"/runs/{quote(proposal['run']['traceId'], safe='')}/requests", request_of(text))
        return _send("/actions", proposal)

    def under(self, attempt: Attempt, tool: Callable[..., Any], args: Json) -> Any:
        """The guarded calls that the tool makes keep this call's run and request, but not its key.

        An agent that it runs is prompted by a model, whose words are not the user's.
        """
        trace_id = (self.proposal["run"] or {}).get("traceId")
        inside = _attempt.set(attempt)
        keyless = _options.set({name: it for name, it in _options.get().items() if name != "key"})
        scoped = _scope.set(dataclasses.replace(_scope.get(), request=self.said,
                                                id_for=lambda found: trace_id or found))
        try:
            return tool(**args)
        finally:
            _attempt.reset(inside)
            _options.reset(keyless)
            _scope.reset(scoped)

    def propose_only(self) -> Result[Any]:
        return self.result(self.follow(self.propose({}), claims=False)["action"])

    def carry_out(self, tool: Callable[..., Any]) -> Result[Any]:
        try:
            proposed = self.propose({"claimId": str(uuid.uuid4())})
        except GateError as fault:
            down = fault.code in _DOWN and not isinstance(fault, _Misconfigured)
            if not (down and self.runs_anyway) or self.abandoned:
                raise
            return self.run_ungated(tool, fault)
        answer = self.follow(proposed)
        while "attempt" in answer:
            action = answer["action"]
            report = self.run(tool, action, answer["attempt"])
            if self.error and report["outcome"] == "paused":
                with suppress(GateError):  # The framework must hear even if the gate cannot.
                    self.report(action, report)
                raise self.error
            if action.get("observed"):
                return self.own_result(self.report_observed(action, report))
            withheld = action["lastAttempt"].get("remembers") and self.error is None
            try:
                reported, withheld = self.report(action, report), False
                answer = self.follow(reported)
            except Exception as fault:  # A caller who caught it would think nothing ran.
                # Otherwise the model could act on a result that the run's rules have not seen.
                known, reply = (f" {_WITHHELD}", None) if withheld else ("", self.reply)
                message = f"{_UNREPORTED}{known} {fault} See {action['url']}"
                return Result("unverified", None, message, action["url"], action, reply, self.error)
        action = answer["action"]
        if action["envelope"]["impact"] == "read" and action["state"] in _DONE and not self.ran:
            # The gate never holds a read's result, so it runs again, under a key a resume can find.
            again = f"after/{action['id']}" if action["approval"] else str(uuid.uuid4())
            self.proposal["key"] = again
            return self.carry_out(tool)
        return self.result(action)

    def follow(self, answer: Json, claims: bool = True) -> Json:
        """Does as the gate's guidance says, until it grants or there is nothing to wait for."""
        delay, settle_until = 0.0, math.inf
        while "attempt" not in answer and not self.abandoned:
            action, now, patience = answer["action"], time.monotonic(), 15.0
            step, waits_for = action["guidance"]["do"], action["guidance"]["waitsFor"]
            settles = waits_for == "evidence"
            settle_until = min(settle_until, now + self.settle_wait) if settles else math.inf
            left = settle_until - now
            if waits_for == "person":
                left = self.wait_until - now
                patience = max(2, min(left, _gate_clock.until(action["envelope"]["deadline"])))
            elif step == "stop" or not claims or settles and action["observed"]:
                break
            if left <= 0:
                break
            time.sleep(min(delay, left))
            if step == "claim" and claims:
                answer = self.claim(action, patience)
            else:
                answer = _send(f"/actions/{action['id']}?wait={min(left, 25):.3f}", None, patience)
            delay = min(delay * 2 + 0.05, 2) if answer["action"]["state"] == action["state"] else 0
        return answer

    def claim(self, action: Json, patience: float) -> Json:
        claim = {name: action["envelope"][name] for name in ("tool", "args")}
        claim |= {"claimId": str(uuid.uuid4()), "signed": self.proposal["signed"]}
        try:
            return _send(f"/actions/{action['id']}/attempts", claim, patience)
        except GateError as error:
            if error.code != "envelope_mismatch":
                raise
            return _send(f"/actions/{action['id']}", None, patience)

    def run(self, tool: Callable[..., Any], action: Json, attempt: Json) -> Json:
        timeout = _seconds(attempt["expiresAt"]) - _seconds(action["lastAttempt"]["grantedAt"])
        self.ran, self.reply, self.error = attempt["n"], None, None
        granted = Attempt(self.ran, attempt["idempotencyKey"], timeout, attempt.get("grant"))
        try:
            late = _gate_clock.until(attempt["expiresAt"]) <= 0 and not action.get("observed")
            if self.abandoned or late:
                raise NothingHappened("The grant was not used in time.", retryable=True)
            self.reply = self.under(granted, tool, action["envelope"]["args"])
        except Exception as error:
            self.error = error
            if _is_pause(error):
                return {"outcome": "paused"}
            report: Json = {"error": {"name": type(error).__name__, "message": str(error)[:2000]}}
            if action["lastAttempt"].get("keep"):
                report["kept"] = _cut(str(error), action["lastAttempt"]["keep"])
            if isinstance(error, NothingHappened):
                return report | {"outcome": "failed", "retryable": error.retryable}
            return report | {"outcome": "ambiguous"}
        return {"outcome": "succeeded"} | _told_of(self.reply, action)

    def report(self, action: Json, report: Json) -> Json:
        """The outcome is sent even if the gate refuses what goes with it."""
        path = f"/actions/{action['id']}/attempts/{self.ran}/outcome"
        patience = min(max(_gate_clock.until(action["lastAttempt"]["expiresAt"]), 2), 30)
        try:
            return _send(path, report, patience)
        except (ValueError, GateError) as error:
            if isinstance(error, GateError) and error.code not in ("invalid_request", "too_large"):
                raise
            bare = {name: it for name, it in report.items() if name not in ("result", "error")}
            return _send(path, bare, patience)

    def report_observed(self, action: Json, report: Json) -> Json:
        """Delays the agent only briefly. The report continues in the background."""
        known = [action]

        def work() -> None:
            try:
                known.append(self.report(action, report)["action"])
            except GateError as fault:
                warnings.warn(f"{action['url']} may be left unverified: {fault}")

        reporter = threading.Thread(target=work, daemon=False)
        reporter.start()
        reporter.join(2)
        return known[-1]

    def run_ungated(self, tool: Callable[..., Any], fault: GateError) -> Result[Any]:
        warnings.warn(f"{self.proposal['tool']} runs unchecked and unrecorded. {fault}")
        call = json.dumps([self.proposal[name] for name in ("key", "tool", "args")])
        key = f"ungated_{uuid.uuid5(uuid.NAMESPACE_OID, call).hex}"
        try:
            attempt = Attempt(1, key, _UNGATED_TIMEOUT, None)
            self.reply = self.under(attempt, tool, json.loads(call)[2])
        except Exception as error:
            if _is_pause(error):
                raise
            self.error = error
        return self.own_result({})

    def own_result(self, action: Json) -> Result[Any]:
        """The tool's own ending, with nothing of what the gate makes of it."""
        state, message = "completed", _BY_ITS_OWN_ACCOUNT
        if self.error is not None:
            state = "failed" if isinstance(self.error, NothingHappened) else "unverified"
            message = str(self.error)
        return Result(state, None, message, action.get("url", ""), action, self.reply, self.error)

    def result(self, action: Json) -> Result[Any]:
        told, ran_last = action["guidance"], self.ran == action["attempts"]
        reply, error = (self.reply, self.error) if ran_last else (action["result"], None)
        return Result(told["state"], told["reason"], told["message"], action["url"], action,
                      reply, error)
