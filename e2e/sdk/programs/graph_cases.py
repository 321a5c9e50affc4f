import threading
import unittest
import uuid
from datetime import date
from decimal import Decimal
from typing import Annotated

from cases import actions_with, approve
from countersign import guard
from countersign.langgraph import guard_tools
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.prebuilt import InjectedState, ToolNode, ToolRuntime
from langgraph.types import Command, Send, interrupt
from pydantic import BaseModel, Field


class Line(BaseModel):
    price: Decimal = Field(gt=0)
    due: date


class Cases(unittest.TestCase):
    def setUp(self):
        self.mark, self.ran = str(uuid.uuid4()), []

    def start(self, tools, *calls):
        asked = [{"id": f"call_{n}", "name": name, "args": {"mark": self.mark, **args}}
                 for n, (name, args) in enumerate(calls)]
        self.graph = (StateGraph(MessagesState).add_node("tools", ToolNode(tools))
                      .add_edge("__start__", "tools").compile(checkpointer=InMemorySaver()))
        return self.invoke({"messages": [AIMessage("", tool_calls=asked)]})

    def invoke(self, given):
        state = self.graph.invoke(given, {"configurable": {"thread_id": self.mark}})
        if "__interrupt__" in state:
            return state["__interrupt__"][0].value
        return [message.content for message in state["messages"][1:]]

    def typed_tools(self):
        def pay(mark: str, fee: Decimal, line: Line, config: RunnableConfig, runtime: ToolRuntime,
                state: Annotated[dict, InjectedState]) -> Line:
            """Pays."""
            self.ran.append((fee, line, config["configurable"]["thread_id"], runtime.tool_call_id,
                             len(state["messages"])))
            return line

        return {"guard": [tool(guard("pay")(pay))], "guard_tools": guard_tools([tool(pay)])}

    def test_types_reach_the_tool_as_it_declares_them(self):
        for way, tools in self.typed_tools().items():
            for price in (19.99, 5):
                with self.subTest(way=way, price=price):
                    self.setUp()
                    sent = {"mark": self.mark, "fee": "0.1000000000000000001",
                            "line": {"price": 19.99, "due": "2027-01-02"}}
                    granted = sent | {"line": {"price": price, "due": "2027-01-02"}}
                    amended = granted if granted != sent else None
                    threading.Thread(target=approve, args=(self.mark, amended)).start()
                    self.start(tools, ("pay", sent))
                    line = Line(price=Decimal(str(price)), due=date(2027, 1, 2))
                    self.assertEqual(self.ran, [(Decimal(sent["fee"]), line, self.mark, "call_0", 1)])
                    [action] = actions_with(self.mark)
                    self.assertEqual(action["envelope"]["args"], granted)
                    self.assertEqual(action["result"], granted["line"])
                    self.assertEqual(action["run"]["taskId"], self.mark)

    def test_an_amendment_that_does_not_fit_runs_nothing(self):
        for way, tools in self.typed_tools().items():
            with self.subTest(way):
                self.setUp()
                sent = {"mark": self.mark, "fee": 1, "line": {"price": 2, "due": "2027-01-02"}}
                unfit = sent | {"line": {"price": -1, "due": "2027-01-02"}}
                threading.Thread(target=approve, args=(self.mark, unfit)).start()
                [heard] = self.start(tools, ("pay", sent))
                self.assertIn("do not fit the tool", heard)
                self.assertEqual((self.ran, actions_with(self.mark)[0]["state"]), ([], "failed"))

    def test_a_replay_finds_the_action_of_a_guard_with_no_key(self):
        @tool
        @guard("pay")
        def pay(mark: str) -> str:
            """Pays."""
            self.ran.append(interrupt("Which account?"))
            return "PAID"

        threading.Thread(target=approve, args=(self.mark,)).start()
        self.assertEqual(self.start([pay], ("pay", {})), "Which account?")
        self.assertIn("PAID", self.invoke(Command(resume="savings"))[0])
        self.assertEqual((self.ran, len(actions_with(self.mark))), (["savings"], 1))

    def test_each_answer_goes_to_the_tool_that_asked_and_none_of_the_gates(self):
        @tool
        def pay(mark: str, who: str) -> str:
            """Pays."""
            answers = [interrupt(f"{who} {n}") for n in (1, 2)]
            self.ran.append((who, answers))
            return who

        @tool
        def note(mark: str) -> str:
            """Notes."""
            self.ran.append("note")
            return "NOTED"

        tools = guard_tools([pay, note], pause=True)
        asked = self.start(tools, ("note", {}), ("pay", {"who": "a"}), ("pay", {"who": "b"}))
        while not isinstance(asked, list):
            if isinstance(asked, dict):
                approve(self.mark)
            asked = self.invoke(Command(resume=f"to {asked}" if isinstance(asked, str) else True))
        self.assertEqual(asked, ["NOTED", "a", "b"])
        self.assertCountEqual(self.ran, ["note", ("a", ["to a 1", "to a 2"]),
                                         ("b", ["to b 1", "to b 2"])])

    def test_calls_that_are_approved_and_resumed_one_at_a_time_each_run_once(self):
        @tool
        def pay(mark: str, n: int) -> str:
            """Pays."""
            self.ran.append(n)
            return "PAID"

        heard = self.start(guard_tools([pay], pause=True), *(("pay", {"n": n}) for n in range(3)))
        for _ in range(3):
            self.assertIn("countersign", heard)
            approve(self.mark)
            heard = self.invoke(Command(resume=True))
        self.assertEqual((heard, sorted(self.ran)), (["PAID"] * 3, [0, 1, 2]))

    def check_parallel_branches(self, resume_of):
        """Each payment runs once it is approved, and another branch's question stays open."""
        @tool
        def pay(mark: str, n: int) -> dict:
            """Pays."""
            self.ran.append(n)
            return {}

        [guarded] = guard_tools([pay], pause=True)
        branches = [Send("pay", {"mark": self.mark, "n": n}) for n in range(2)] + [Send("ask", {})]
        graph = (StateGraph(MessagesState).add_node("pay", lambda args: guarded.invoke(args))
                 .add_node("ask", lambda _: interrupt("Close the account?"))
                 .add_conditional_edges("__start__", lambda _: branches)
                 .compile(checkpointer=InMemorySaver()))
        thread = {"configurable": {"thread_id": self.mark}}
        asked = graph.invoke({"messages": []}, thread)["__interrupt__"]
        for approved in range(3):
            if approved:
                approve(self.mark)
            with self.assertRaisesRegex(RuntimeError, "multiple pending interrupts"):
                graph.invoke(Command(resume=True), thread)
            ids = [each.id for each in asked if "countersign" in each.value]
            asked = graph.invoke(resume_of(ids), thread)["__interrupt__"]
            self.assertEqual((len(self.ran), len(asked)), (approved, 3 - approved))
        self.assertEqual((sorted(self.ran), asked[0].value), ([0, 1], "Close the account?"))

    def test_parallel_branches_resume_with_no_answer(self):
        self.check_parallel_branches(lambda ids: None)

    def test_parallel_branches_resume_by_their_ids(self):
        self.check_parallel_branches(lambda ids: Command(resume=dict.fromkeys(ids, True)))

    def test_what_resumes_the_gate_answers_no_later_question_of_the_node(self):
        @tool
        def pay(mark: str) -> str:
            """Pays."""
            return "PAID"

        def node(_):
            guarded.invoke({"mark": self.mark})
            self.ran.append(interrupt("Close the account?"))

        [guarded] = guard_tools([pay], pause=True)
        for way, resume_of in {"bare": lambda _: True, "by id": lambda it: {it.id: True}}.items():
            with self.subTest(way):
                self.setUp()
                graph = (StateGraph(MessagesState).add_node(node).add_edge("__start__", "node")
                         .compile(checkpointer=InMemorySaver()))
                thread = {"configurable": {"thread_id": self.mark}}
                [paused] = graph.invoke({"messages": []}, thread)["__interrupt__"]
                approve(self.mark)
                [asked] = graph.invoke(Command(resume=resume_of(paused)), thread)["__interrupt__"]
                self.assertEqual((asked.value, self.ran), ("Close the account?", []))
                graph.invoke(Command(resume="no"), thread)
                self.assertEqual(self.ran, ["no"])

    def test_an_error_is_in_doubt_and_an_artifact_is_kept(self):
        @tool(response_format="content_and_artifact")
        def note(mark: str, fails: bool):
            """Notes."""
            if fails:
                raise RuntimeError("No paper")
            return "NOTED", {"pages": 1}

        [guarded] = guard_tools([note])
        good, bad = (guarded.invoke({"type": "tool_call", "id": "1", "name": "note",
                                     "args": {"mark": self.mark, "fails": fails}})
                     for fails in (False, True))
        self.assertEqual((good.content, good.artifact), ("NOTED", {"pages": 1}))
        self.assertRegex(bad.content, "No paper.*Do not repeat it")


unittest.main()
