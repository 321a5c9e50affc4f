"""Puts the function tools of an OpenAI Agents SDK agent behind the gate."""

import copy
import functools
import inspect
import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from agents import FunctionTool, RunContextWrapper, Runner, RunState, Tool, get_current_trace
from agents.agent_tool_state import get_agent_tool_state_scope, peek_agent_tool_run_result
from agents.exceptions import ModelBehaviorError
from agents.tool import (invoke_function_tool, maybe_invoke_function_tool_failure_error_function,
                         set_function_tool_failure_error_function)
from agents.tool_context import ToolContext
from pydantic_core import to_json
from typing_extensions import Unpack

from . import (GateError, Json, NothingHappened, _Call, _digest, _in_thread, _options, _scope,
               _waits_for_person)
from ._adapter import Options, Told, call_of, check, not_run, reply_of, user_texts

__all__ = ["guard_tools", "release"]

S = TypeVar("S", bound=RunState[Any, Any])

# Where later versions of the SDK keep a tool's output type.
_OUTPUT_TYPE = ("output_json_schema", "_output_type_adapter")


class _Paused(Exception):
    """An agent that the tool runs has stopped for a person."""


def guard_tools(tools: Sequence[Tool], *, run_id: str | None = None,
                **options: Unpack[Options]) -> list[Tool]:
    """Copies of the tools. `run_id` is your own name for the run, the same on every resume."""
    check(options)
    _note_runs()
    return [_guarded(tool, run_id, options) for tool in tools]


#: The outermost run: the input of one inside it was written by a model.
_found: ContextVar[Json] = ContextVar("countersign.found", default={})


@functools.cache
def _note_runs() -> None:
    """The SDK gives a tool neither its run's input nor, with tracing off, a name for the run."""

    @contextmanager
    def noted(given: Any) -> Iterator[None]:
        said = user_texts(given._original_input if isinstance(given, RunState) else given)
        token = _found.set(_found.get() or {"request": said, "conversation": uuid.uuid4().hex})
        try:
            yield
        finally:
            _found.reset(token)

    def noting(start: Callable[..., Any]) -> Any:
        def plain(cls: Any, starting_agent: Any, input: Any, *args: Any, **kwargs: Any) -> Any:
            with noted(input):
                return start(cls, starting_agent, input, *args, **kwargs)

        async def awaited(cls: Any, starting_agent: Any, input: Any, *args: Any,
                          **kwargs: Any) -> Any:
            with noted(input):
                return await start(cls, starting_agent, input, *args, **kwargs)

        wrapper: Any = awaited if inspect.iscoroutinefunction(start) else plain
        return classmethod(functools.wraps(start)(wrapper))

    for name in ("run", "run_sync", "run_streamed"):
        setattr(Runner, name, noting(getattr(Runner, name).__func__))


async def release(state: S) -> S:
    """Lets each paused call go on that the gate no longer holds for a person. It approves nothing.

    This SDK does not ask a paused call again by itself, so call this before each resume.
    """
    trace_id = (state.to_json().get("trace") or {}).get("id")
    for paused in state.get_interruptions():
        tool = next((it for it in paused.agent.tools if it.name == paused.name), None)
        gate = getattr(tool, "needs_approval", None)
        if not isinstance(gate, _Gate) or not paused.call_id:
            continue
        args = json.loads(paused.arguments or "{}")
        context: Any = state._context
        with suppress(GateError):  # It stays paused.
            if not (await gate.asks_itself(context, args, paused.call_id)
                    or await gate.waits(trace_id, args, paused.call_id)):
                state.approve(paused)
    return state


@dataclass
class _Gate:
    """A guarded tool's `needs_approval`."""

    tool: FunctionTool
    run_id: str | None
    options: Options

    def call(self, trace_id: str | None, args: Json, call_id: str, saved: bool = False) -> _Call:
        # Call ids repeat across runs, so one is a key by itself only if the run may be saved.
        resumable = trace_id or self.run_id or saved or self.options.get("pause")
        around = [_options.get().get("onBehalfOf"), _options.get().get("context"),
                  self.options.get("on_behalf_of"), self.options.get("context")]
        around += filter(None, (_scope.get().on_behalf_of, _scope.get().context))
        key = _digest(self.run_id, trace_id, call_id, self.tool.name, args, around)
        found = _found.get() | ({"conversation": self.run_id} if self.run_id else {})
        return call_of(self.tool.name, args, self.options, found, key if resumable else None)

    async def asks_itself(self, context: RunContextWrapper[Any], args: Json, call_id: str) -> bool:
        own = self.tool.needs_approval
        wanted = own(context, args, call_id) if callable(own) else own
        return bool(await wanted if inspect.isawaitable(wanted) else wanted)

    async def waits(self, trace_id: str | None, args: Json, call_id: str) -> bool:
        proposed = await _in_thread(self.call(trace_id, args, call_id), None)
        return _waits_for_person(proposed.action)

    async def __call__(self, context: RunContextWrapper[Any], args: Json, call_id: str) -> bool:
        if await self.asks_itself(context, args, call_id):
            return True
        with suppress(GateError):  # The call itself meets the same fault next, and tells the model.
            return self.options.get("pause", False) and await self.waits(_trace_id(), args, call_id)
        return False


def _trace_id() -> str | None:
    trace = get_current_trace()
    return trace.trace_id if trace and trace.trace_id != "no-op" else None


def _guarded(tool: Tool, run_id: str | None, options: Options) -> FunctionTool:
    if not isinstance(tool, FunctionTool):
        raise TypeError(f'The tool "{tool.name}" does not run in this process, so it cannot be '
                        "guarded. Give it to the agent beside the guarded tools.")
    gate = _Gate(tool, run_id, options)
    # The SDK turns a tool's error or time-out into a reply, which must not pass for success.
    raising = set_function_tool_failure_error_function(copy.copy(tool), None)
    raising.timeout_behavior = "raise_exception"

    async def invoke(context: ToolContext[Any], text: str) -> Any:
        async def granted(**args: Any) -> Any:
            try:
                reply = await invoke_function_tool(function_tool=raising, context=context,
                                                   arguments=json.dumps(args))
            except ModelBehaviorError as error:
                if str(error).startswith(f"Invalid JSON input for tool {context.tool_name}"):
                    raise NothingHappened(str(error)) from error
                raise
            nested = context.tool_call and peek_agent_tool_run_result(
                context.tool_call, scope_id=get_agent_tool_state_scope(context))
            if nested and nested.interruptions:
                raise _Paused(reply)
            return reply

        try:
            saved = bool(context.is_tool_approved(gate.tool.name, context.tool_call_id))
            call = gate.call(_trace_id(), json.loads(text or "{}"), context.tool_call_id, saved)
            reply = reply_of(await _in_thread(call, granted))
        except _Paused as paused:
            return paused.args[0]
        except GateError as fault:
            reply = not_run(fault)
        except Exception as error:  # Arguments that are not JSON, or a call that is not enforced.
            reply = await maybe_invoke_function_tool_failure_error_function(
                function_tool=gate.tool, context=context, error=error)
            if reply is None:
                raise
        if isinstance(reply, Told):
            return reply.text
        return _as_declared(tool, reply)

    guarded = copy.copy(tool)
    guarded.on_invoke_tool, guarded.needs_approval = invoke, gate
    guarded.timeout_seconds = None  # A wait for a person is not the tool's time.
    # The gate's sentences fit no output type, so only the tool's own reply is held against it.
    vars(guarded).update({name: None for name in _OUTPUT_TYPE if hasattr(tool, name)})
    return guarded


def _as_declared(tool: FunctionTool, reply: Any) -> Any:
    """The SDK gives the model JSON for a tool that has an output type, and `str()` for others."""
    is_typed = any(getattr(tool, name, None) is not None for name in _OUTPUT_TYPE)
    if not is_typed or isinstance(reply, str):
        return reply
    return to_json(reply, by_alias=True, serialize_unknown=True).decode()
