"""Numbers, sentences and code as the templates print them."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import groupby

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers.lean import Lean4Lexer
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from playproof._record.book import Moment
from playproof._verify.statements import Theorem

MAX_CODE_LETTERS = 8_000

# Few colours, and no markup for the rest, keep both the look and the file quiet.
_CLASSES = (
    (Comment, "c"),
    (String.Doc, "c"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Decorator, "d"),
    (Name.Function, "f"),
    (Name.Class, "f"),
    (Number, "n"),
    (String, "n"),
)
_DECLARING = ("def", "theorem", "structure", "abbrev")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def size(length: int) -> str:
    return f"{length / 1e6:.1f} MB" if length >= 1e6 else f"{max(1, round(length / 1e3))} KB"


def share(fraction: float) -> str:
    """Only the whole is 100%."""
    return f"{min(fraction * 100, 100 if fraction == 1 else 99.99):.2f}".rstrip("0").rstrip(".") + "%"


def level_list(numbers: Iterable[int]) -> str:
    """Such as "level 2" or "levels 1 to 4 and 7"."""
    numbers, pieces = sorted(numbers), list[str]()
    for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in group]
        pieces += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    listed = " and ".join(filter(None, [", ".join(pieces[:-1]), *pieces[-1:]]))
    return f"level{'s' * (len(numbers) != 1)} {listed}"


def sentence(text: str) -> Markup:
    """Text from a model or a book, escaped, with `backticks` as code and a full stop."""
    text = " ".join(text.split())
    pieces = re.split(r"`([^`]+)`", text + "." * (text[-1:] not in ".?!"))
    return Markup().join(
        Markup("<code>%s</code>") % piece if index % 2 else piece for index, piece in enumerate(pieces)
    )


def first_sentence(text: str) -> str:
    return re.split(r"(?<=[.!?])\s", text, maxsplit=1)[0]


def game_title(game: str) -> Markup:
    """The service ends a game's id with its version, which is set apart."""
    if found := re.fullmatch(r"(.+)(-[0-9a-f]{8})", game):
        return Markup('%s<span class="version">%s</span>') % found.groups()
    return escape(game)


def anchor(moment: Moment) -> str:
    return "#" + f"play-{moment[0]}-" * (moment[0] > 1) + f"step-{moment[1]}"


def stated(theorems: Iterable[Theorem]) -> str:
    return "\n".join(f"theorem {theorem.name} : {theorem.statement}" for theorem in theorems)


def highlighted(code: str, language: str) -> Markup:
    """Each line is an element that knows its indent, so that a long one wraps under its own start."""
    lines: list[list[str]] = [[]]
    previous = ""
    for token, text in _lexer(language).get_tokens(code[:MAX_CODE_LETTERS]):
        name = next((name for family, name in _CLASSES if token in family), "f" * (previous in _DECLARING))
        previous = text.strip() or previous
        for index, piece in enumerate(text.split("\n")):
            lines += [[]] if index else []
            lines[-1].append(
                f"<i class={name}>{escape(piece)}</i>" if name and piece.strip() else escape(piece)
            )
    indents = (len(line) - len(line.lstrip()) for line in code.split("\n"))
    shown = [
        f"<span{f' style=--in:{indent}' if indent else ''}>{''.join(line)}\n</span>"
        for line, indent in zip(lines, indents)
    ]
    cut = ["<span><i class=c>… the rest is in the archive</i></span>"] * (len(code) > MAX_CODE_LETTERS)
    return Markup("".join(shown + cut))


@cache
def _lexer(language: str) -> Lexer:
    return {"python": PythonLexer, "lean": Lean4Lexer}[language](stripnl=False, ensurenl=False)
