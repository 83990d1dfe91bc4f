"""A model file in pieces. Fields, constants and helpers are printed only if they are used."""

import ast
import inspect
import re
import textwrap
from dataclasses import dataclass, field
from functools import cache

import playproof.model
from playproof._learn.writing import prelude
from playproof._learn.writing.folding import WIDTH, folded
from playproof._learn.writing.spelling import COLOUR_NAMES, indented, replaced, stacked

SITUATION = "board: Board, state: State"
MOVE = f"{SITUATION}, action: Action"

_DOCSTRINGS = re.compile(r'""".*?"""', re.DOTALL)
_NAMES = re.compile(r"(?<![\w.])(?:board\.|bare\.)?[A-Za-z_]\w*")
_CALLS = re.compile(r"(?<![\w.])(?:([a-z_]\w*)\(|when=(\w+)|([A-Z]\w*))|@(\w+)")


def function(signature: str, doc: str, body: str, decorator: str = "") -> str:
    lines = textwrap.wrap(f'"""{doc}"""', WIDTH - 4) if doc else []
    head = f"{decorator}\n" if decorator else ""
    return f"{head}def {signature}:\n" + indented("\n".join([*lines, textwrap.dedent(body).strip()]))


def rule(name: str, when: str, doc: str, body: str) -> str:
    return function(f"{name}({MOVE}) -> State", doc, body, f"@rule(when={when})")


def record(decorator: str, name: str, doc: str, *lines: str) -> str:
    return f"@{decorator}\nclass {name}:\n" + indented("\n".join([f'"""{doc}"""', "", *lines]).strip())


@dataclass
class Draft:
    """`board` and `state` have each field's type, and the expression that `read` fills it with.

    `reading` has the variables of `read`. `retouches` are its last lines, where `details` is the pixels
    that no cell explains. Each of `finishes` makes a new picture from the `picture` of the `layers`. `kept`
    has the fields that outlast a reset, and `on_entering` may make more of the state so `entered`.
    """

    about: list[str] = field(default_factory=list)
    records: dict[str, None] = field(default_factory=dict)
    constants: dict[str, str] = field(default_factory=dict)
    helpers: dict[str, str] = field(default_factory=dict)
    reading: dict[str, str] = field(default_factory=dict)
    board: dict[str, tuple[str, str]] = field(default_factory=dict)
    state: dict[str, tuple[str, str]] = field(default_factory=dict)
    retouches: list[str] = field(default_factory=list)
    completion: dict[str, str] = field(default_factory=dict)
    layers: list[str] = field(default_factory=list)
    finishes: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    kept: dict[str, str] = field(default_factory=dict)
    on_entering: str = ""

    def source(self) -> str:
        constants, helpers = (
            _prelude(ast.Assign | ast.AnnAssign) | self.constants,
            _prelude(ast.FunctionDef) | self.helpers,
        )
        ending = [self._draw(), *self.rules, *self._enter()]
        offered = (
            constants
            | helpers
            | self.reading
            | {f"board.{name}": value for name, (_, value) in self.board.items()}
        )
        offered |= {
            f"board.{name}": f"{self.board[name][1]} {value}" for name, value in self.completion.items()
        }
        used = _used(
            "\n".join([*ending, *self.retouches, *(value for _, value in self.state.values())]), offered
        )
        board = {name: typed for name, typed in self.board.items() if f"board.{name}" in used}
        parts = [
            record(
                "board",
                "Board",
                "What stays fixed within a level.",
                *(f"{n}: {t}" for n, (t, _) in board.items()),
            ),
            record("state", "State", "What changes.", *(f"{n}: {t}" for n, (t, _) in self.state.items())),
            self._read([name for name in self.reading if name in used], board),
            *ending,
            *(text for name, text in helpers.items() if name in used),
        ]
        colours = "\n".join(f"{name} = {value}" for value, name in enumerate(COLOUR_NAMES) if name in used)
        values = "\n".join(text for name, text in constants.items() if name in used)
        about = textwrap.fill(f'"""{" ".join(self.about)}"""', WIDTH)
        imports = _imports(
            _DOCSTRINGS.sub("", "\n".join([*self.records, values, *parts])), used & helpers.keys()
        )
        head = "\n\n".join(filter(None, [about, imports, colours]))
        return folded("\n\n\n".join([head, *self.records, *filter(None, [values]), *parts])) + "\n"

    def _read(self, variables: list[str], board: dict[str, tuple[str, str]]) -> str:
        completed = [f"{name}={value}" for name, value in self.completion.items() if name in board]
        lines = [
            *(f"{name} = {self.reading[name]}" for name in variables),
            f"bare = Board({', '.join(value for _, value in board.values())})",
            f"fresh = State({', '.join(value for _, value in self.state.values())})",
            "details = unlike(screen, draw(bare, fresh))",
            *self.retouches,
            f"return {replaced('bare', completed)}, fresh",
        ]
        doc = "Find the cells on a screen. The pixels that they leave unexplained are scenery."
        return function("read(screen: Picture, level: int) -> tuple[Board, State]", doc, "\n".join(lines))

    def _draw(self) -> str:
        lines = [f"{'picture =' if self.finishes else 'return'} {stacked(self.layers)}"]
        lines += [f"picture = {step}" for step in self.finishes[:-1]] + [
            f"return {s}" for s in self.finishes[-1:]
        ]
        return function(f"draw({SITUATION}) -> Picture", "", "\n".join(lines))

    def _enter(self) -> list[str]:
        entered = (
            replaced("fresh", (f"{n}={value}" for n, value in self.kept.items())) if self.kept else "fresh"
        )
        body = f"entered = {entered}\nreturn {self.on_entering}" if self.on_entering else f"return {entered}"
        signature = "enter(board: Board, fresh: State, previous: State) -> State"
        return [function(signature, "The state after a reset or a level-up.", body)] * bool(
            self.kept or self.on_entering
        )


def _used(code: str, offered: dict[str, str]) -> set[str]:
    used, waiting = set[str](), [code]
    while waiting:
        for name in _NAMES.findall(_DOCSTRINGS.sub("", waiting.pop()).replace("bare.", "board.")):
            if name not in used:
                used.add(name)
                waiting += [offered[name]] if name in offered else []
    return used


@cache
def _prelude(sort: type) -> dict[str, str]:
    source = inspect.getsource(prelude)
    lines = source.split("\n")
    texts = (
        "\n".join(lines[n.lineno - 1 : n.end_lineno]) for n in ast.parse(source).body if isinstance(n, sort)
    )
    return {_NAMES.findall(text.removeprefix("def "))[0]: text for text in texts}


def _imports(code: str, own: set[str]) -> str:
    called = {name for names in _CALLS.findall(code) for name in names}
    names = sorted(called & set(playproof.model.__all__) - own)
    lines = textwrap.fill(", ".join(names) + ",", WIDTH - 4)
    return f"from playproof.model import (\n{indented(lines)}\n)"
