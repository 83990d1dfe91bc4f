"""What a verdict rests on, and how much of the record tested each part."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from playproof._check import Report, StepVerdict
from playproof._child import watchdog
from playproof._language import tree
from playproof._language.model import Model
from playproof._language.module import Module
from playproof._language.program import Program
from playproof._language.refusal import ModelError
from playproof._language.to_python import Runner
from playproof._language.types import Fields, RecordType
from playproof._prove.certificates import Clash, certificate_of
from playproof._record.steps import Outcome
from playproof._store.claims import Finding, Premise

_MOST_ARMS = 32


class Premises:
    """`certified` is the model's check of the certified levels, and `rivals` are those that fit them too."""

    def __init__(self, model: Model, certified: Report, rivals: Sequence[str]) -> None:
        program, hits = model.program, certified.rule_hits
        steps = list(certified.each_step())
        outcomes = Counter(step.outcome for step in steps)
        docs = {item.name: item.doc for item in program.declared}
        self._certified = certified
        self._rules = [Premise(name, "rule", count, docs[name]) for name, count in hits.items()]
        self._rivals = [Premise(name, "rival", certified.steps, docs[name]) for name in rivals]
        self._goal, self._loss = list[Premise](), list[Premise]()
        if goal := program.wins:
            self._goal = [Premise(goal.name, "goal", outcomes[Outcome.WON], goal.doc)]
            self._goal += arms_of(program, goal, steps)
        if loss := program.loses:
            self._loss = [Premise(loss.name, "loss", outcomes[Outcome.LOST], loss.doc)]
            self._loss += arms_of(program, loss, steps)

    def of(self, finding: Finding) -> tuple[Premise, ...]:
        certificates = list(map(certificate_of, finding.arguments))
        goal_alone = finding.win is None and certificates and all(isinstance(c, Clash) for c in certificates)
        behaviour = self._goal if goal_alone else self._rules + self._goal + self._loss
        text = "The board is as `read` gives it, with any facts about the level that no pixel shows."
        if finding.question.screen is None:
            board = Premise("read", "board", self._certified.on_levels((finding.question.level,)).steps, text)
        else:
            board = Premise("read", "board", 0, f"{text} This arrangement was never played.")
        return (*behaviour, board, *self._rivals)


def arms_of(program: Program, goal: tree.Function, steps: Sequence[StepVerdict]) -> Iterator[Premise]:
    """A step tests an arm of an `or` if, without that arm, the model would misjudge the step's outcome."""
    for text, source in islice(_without_each_arm(program, goal), _MOST_ARMS):
        with suppress(ModelError):  # An arm such as `key is None` can't go: the next one's type needs it.
            with watchdog():
                outcome = _outcome_in(source, program)
                tested = sum(outcome(step.board, step.state) != step.outcome for step in steps)
            yield Premise(f"{goal.name}: {text}", "arm", tested, f"One arm of an `or` in `{goal.name}`.")


def _outcome_in(source: str, program: Program) -> Callable[[Fields, Fields], Outcome]:
    """How an edited copy of the program judges a state. Checking all the rest of it would be slow."""
    module = Module(source)
    board, tests = module.meaning(program.board.name, ast.Pass()), []
    assert isinstance(board, RecordType)
    runner = Runner(board)
    for outcome, written in ((Outcome.WON, program.wins), (Outcome.LOST, program.loses)):
        if written and isinstance(edited := module.meaning(written.name, ast.Pass()), tree.Function):
            tests.append((outcome, runner.function(edited)))
    return lambda *situation: next((outcome for outcome, test in tests if test(*situation)), Outcome.PLAYING)


def _without_each_arm(program: Program, goal: tree.Function) -> Iterator[tuple[str, str]]:
    """Each arm in the goal or its helpers, and the model's source with `False` in that arm's place."""
    used = {item.name for item in tree.reach(goal) if not item.in_library}
    module = ast.parse(program.source)
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef) and node.name in used]
    for node in [node for function in functions for node in ast.walk(function)]:
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
            for index, arm in enumerate(node.values):
                node.values[index] = ast.Constant(False)
                source = ast.unparse(module)
                node.values[index] = arm
                yield ast.unparse(arm), source
