"""LangGraph replays a paused task from its start, and hands out the answers so far by position.

A guarded call breaks that order: its pause is over, or its tool is skipped, when the replay comes.
So the answers of guarded calls are kept apart, in one entry at the end of the task's own list.

LangGraph refuses a bare answer while several tasks wait, but does not count a task that has such a
list. So a task that has only paused for the gate gets none, and is known by its interrupt.
"""

import dataclasses
import inspect
import itertools
import threading
import weakref
from typing import Any, NoReturn

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphInterrupt
from langgraph.types import Interrupt

_SCRATCHPAD, _SEND, _RESUME = "__pregel_scratchpad", "__pregel_send", "__resume__"
_TASK_ID, _INTERRUPT = "__pregel_task_id", "__interrupt__"
_ANSWERS = "countersign_answers"

_lock = threading.Lock()
_tasks: weakref.WeakKeyDictionary[Any, "_Replay"] = weakref.WeakKeyDictionary()


@dataclasses.dataclass
class _Replay:
    #: By action: what its tool's own questions have been answered with.
    answers: dict[str, list[Any]] = dataclasses.field(default_factory=dict)
    #: The action whose tool asked last. None if the gate did, which needs no answer.
    asking: str | None = None
    answer: Any = None
    stopped_by: tuple[Any, ...] | None = None


class GraphTask:
    """One replay of one node."""

    @staticmethod
    def of(config: RunnableConfig) -> "GraphTask | None":
        return GraphTask(config) if _SCRATCHPAD in config.get("configurable", {}) else None

    def __init__(self, config: RunnableConfig) -> None:
        self.config, self.task = config, config["configurable"]
        self.shared = self.task[_SCRATCHPAD]
        with _lock:
            self.replay = _tasks.get(self.shared.get_null_resume) or self._take_entry()
            _tasks[self.shared.get_null_resume] = self.replay

    def _take_entry(self) -> _Replay:
        so_far = self.shared.resume
        for at, entry in enumerate(so_far):
            if isinstance(entry, dict) and _ANSWERS in entry:
                given = [self.shared.get_null_resume(True), *so_far[at + 1:]][-1]
                del so_far[at:]
                self.task[_SEND]([(_RESUME, list(so_far))])
                return _Replay(entry[_ANSWERS], entry["asking"], given)
        if self._paused_for_gate():
            self.shared.get_null_resume(True)
            so_far.clear()
        return _Replay()

    def _paused_for_gate(self) -> bool:
        writes = inspect.getclosurevars(self.shared.get_null_resume).nonlocals["pending_writes"]
        return any(isinstance(asked[0].value, dict) and "countersign" in asked[0].value
                   for task, channel, asked in list(writes)
                   if (task, channel) == (self.task[_TASK_ID], _INTERRUPT))

    def apart(self, action: str) -> RunnableConfig:
        """The config under which a tool's `interrupt()` sees only its own answers."""
        replay = self.replay

        def new_answer(consume: bool = False) -> Any:
            answer = replay.answer if replay.asking == action else None
            if consume and answer is not None:
                replay.answer = None
            return answer

        def send(writes: list[tuple[str, Any]]) -> None:
            self.task[_SEND]([write for write in writes if write[0] != _RESUME])

        own = dataclasses.replace(self.shared, resume=replay.answers.setdefault(action, []),
                                  interrupt_counter=itertools.count().__next__,
                                  get_null_resume=new_answer)
        return {**self.config, "configurable": {**self.task, _SCRATCHPAD: own, _SEND: send}}

    def pause(self, value: Any) -> NoReturn:
        """For the gate. Whatever the graph is resumed with is dropped."""
        self.stop(None, (Interrupt.from_ns(value=value, ns=self.task["checkpoint_ns"]),))

    def stop(self, asking: str | None, interrupts: tuple[Any, ...]) -> NoReturn:
        """Of calls that stop together, the first is the one that the next answer is for."""
        with _lock:
            if self.replay.stopped_by is None:
                self.replay.stopped_by = interrupts
                has_answers = asking or self.shared.resume or any(self.replay.answers.values())
                # If something else in the node has asked first, the next answer belongs to it.
                if has_answers and self.shared.interrupt_counter() <= len(self.shared.resume):
                    entry = {_ANSWERS: self.replay.answers, "asking": asking}
                    self.task[_SEND]([(_RESUME, [*self.shared.resume, entry])])
        raise GraphInterrupt(self.replay.stopped_by)
