"""Compiles a model's declarations to Lean that keeps their names, docstrings and layout."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from playproof._language import tree
from playproof._language.types import Declared, EnumType, RecordType, Type, components
from playproof._lean.names import Names, docstring, safe
from playproof._lean.to_lean_terms import APPLICATION, ATOM, Terms, item_of

_IN_THE_RUNTIME = ("Box", "Action", "tile_cells", "put")

type Lines = list[str]


class Compiled:
    """The roots and all that they need, as Lean. What `earlier` holds is not written again."""

    def __init__(self, roots: Iterable[Declared], earlier: "Compiled | None" = None) -> None:
        self._items = _in_order(roots)
        self._earlier = earlier or ()
        self._terms = Terms(Names(self._items))
        self.outside = Terms(Names(self._items, outside=True))

    def __contains__(self, item: Declared) -> bool:
        return item in self._items

    def library(self) -> str:
        return self._namespace("Library", [item for item in self._items if item.in_library], [])

    def model(self) -> str:
        names = self._terms.names
        borrowed = [names.of(item) for item in self._items if item.in_library and "." not in names.of(item)]
        # `export` makes these names win over any that Lean itself has.
        exports = ["open Library", f"export Library ({' '.join(sorted(borrowed))})"] if borrowed else []
        return self._namespace("Model", [item for item in self._items if not item.in_library], exports)

    def _namespace(self, name: str, items: list[Declared], preamble: Lines) -> str:
        texts = [text for item in items if item not in self._earlier and (text := self.declaration(item))]
        return "\n\n".join(
            ["\n".join([f"namespace {name}", "open Python", *preamble]), *texts, f"end {name}"]
        )

    def declaration(self, item: Declared) -> str:
        """Empty for what the runtime defines."""
        if (item.in_library and item.name in _IN_THE_RUNTIME) or getattr(item, "native", None):
            return ""
        name, terms = safe(item.name), self._terms
        lines = [docstring(item.doc)] if item.doc else []
        match item:
            case EnumType():
                lines.append(f"abbrev {name} := Int")
                lines += [
                    f"protected def {name}.{safe(member)} : {name} := {n}"
                    for n, member in enumerate(item.members)
                ]
            case RecordType():
                lines += self._record(name, item)
            case tree.Constant():
                lines.append(
                    f"def {name} : {terms.type(item.value.type)} := {terms.term(item.value, typed=True)}"
                )
            case tree.Function():
                words = [
                    f"{{{terms.type(kind)} : Type}} [Value {terms.type(kind)}]"
                    for kind in item.type_parameters
                ]
                words += [
                    f"({terms.names.local(key)} : {terms.type(kind)})"
                    for key, kind in item.parameters.items()
                ]
                lines.append(f"def {' '.join([name, *words])} : {terms.type(item.result)} :=")
                lines += _indented(_Body(terms, item.result).block(item.body, []))
        return "\n".join(lines)

    def _record(self, name: str, record: RecordType) -> Lines:
        fields = [safe(field) for field in record.fields]
        # A field that is named like a type hides that type from the fields after it.
        terms = (
            self.outside
            if any(self._terms.names.local(field) != safe(field) for field in record.fields)
            else self._terms
        )
        parts = ", ".join(item_of("p", n, len(fields)) for n in range(len(fields)))
        return [
            f"structure {name} where",
            *(f"  {field} : {terms.type(kind)}" for field, kind in zip(fields, record.fields.values())),
            f"instance {name}''value : Value {name} := "
            f".via (fun r => ({', '.join(f'r.{field}' for field in fields)})) fun p => ⟨{parts}⟩",
        ]


def _in_order(roots: Iterable[Declared]) -> dict[Declared, None]:
    ordered: dict[Declared, None] = {}
    seen: set[Type] = set()

    def add_type(kind: Type) -> None:
        if kind not in seen:
            seen.add(kind)
            for inner in components(kind):
                add_type(inner)
            if isinstance(kind, Declared):
                ordered[kind] = None

    for root in roots:
        if isinstance(root, RecordType | EnumType):
            add_type(root)
        for item in tree.reach(root) if isinstance(root, tree.Function | tree.Constant) else ():
            if item in ordered:
                continue
            signature = [*item.parameters.values(), item.result] if isinstance(item, tree.Function) else []
            nodes = tree.walk(item.body if isinstance(item, tree.Function) else item.value)
            for kind in [*signature, *(node.type for node in nodes if isinstance(node, tree.Expression))]:
                add_type(kind)
            ordered[item] = None
    return ordered


def _indented(lines: Lines) -> Lines:
    return ["  " + line for line in lines]


def _jumps(block: tree.Block) -> bool:
    """Can the block be left other than by reaching its end?"""
    return any(
        isinstance(item, tree.Return | tree.Break | tree.Continue)
        or (isinstance(item, tree.If) and _jumps(item.then + item.otherwise))
        or (isinstance(item, tree.For) and _returns(item.body))
        for item in block
    )


def _returns(block: tree.Block) -> bool:
    return any(isinstance(node, tree.Return) for node in tree.walk(block))


@dataclass(frozen=True)
class _Body:
    """Statements as one expression. The last three fields give the value of each way out."""

    terms: Terms
    result: Type
    on_return: Callable[[str], str] | None = None
    on_break: str = ""
    on_continue: str = ""

    def block(self, block: tree.Block, end: Lines) -> Lines:
        """`end` is the value if the block is run to its end."""
        for statement in reversed(block):
            end = self._statement(statement, end)
        return end

    def _statement(self, statement: tree.Statement, rest: Lines) -> Lines:
        terms = self.terms
        match statement:
            case tree.Assign(pattern, value):
                name, lines = terms.binder(pattern)
                if rest == [name]:
                    return [terms.term(value)]
                return [
                    f"let {name} : {terms.type(value.type)} := {terms.term(value, typed=True)}",
                    *lines,
                    *rest,
                ]
            case tree.Return(value) if self.on_return:
                return [self.on_return(terms.term(value, ATOM))]
            case tree.Return(value):
                return [terms.term(value, typed=True)]
            case tree.If():
                return self._if(statement, rest)
            case tree.For():
                return self._for(statement, rest)
        return [self.on_break if isinstance(statement, tree.Break) else self.on_continue]

    def _if(self, statement: tree.If, rest: Lines) -> Lines:
        both_go_on = tree.falls_through(statement.then) and tree.falls_through(statement.otherwise)
        if not both_go_on or len(rest) == 1:
            return self._branches(statement, rest)
        carried, kind = self._carried(statement.changed)
        if not _jumps((statement,)):
            return [f"let {carried} : {kind} :=", *_indented(self._branches(statement, [carried])), *rest]
        # Both branches may reach the rest, which is written once under a name. Inner ones take their own.
        name = f"rest{sum(isinstance(node, tree.If) for node in tree.walk(statement))}''"
        head = f"let {name} : {kind} → _ := fun {carried} =>"
        return [head, *_indented(rest), *self._branches(statement, [f"{name} {carried}"])]

    def _branches(self, statement: tree.If, end: Lines) -> Lines:
        otherwise = self.block(statement.otherwise, end)
        head = [
            f"if {self.terms.term(statement.condition, 1)} then",
            *_indented(self.block(statement.then, end)),
        ]
        if otherwise[0].startswith("if "):
            return [*head, f"else {otherwise[0]}", *otherwise[1:]]
        return [*head, "else", *_indented(otherwise)]

    def _for(self, statement: tree.For, rest: Lines) -> Lines:
        carried, kind = self._carried(statement.changed)
        source = self.terms.term(statement.source, ATOM)
        item, unpacking = self.terms.binder(statement.pattern)
        if _returns(statement.body):
            inner = replace(
                self,
                on_return=lambda value: f"(true, some {value}, {carried})",
                on_break=f"(true, none, {carried})",
                on_continue=f"(false, none, {carried})",
            )
            head = f"let (returned'', {carried}) : Option {self.terms.type(self.result, ATOM)} × ({kind}) := "
            head += f"Py.loop {source} (none, {carried}) fun (_, {carried}) {item} =>"
            leave = self.on_return("result''") if self.on_return else "result''"
            rest = [f"Py.afterLoop returned'' (fun result'' => {leave}) <|", *rest]
        else:
            breaks = any(isinstance(node, tree.Break) for node in tree.walk(statement.body))
            go_on = f"(false, {carried})" if breaks else carried
            inner = replace(self, on_break=f"(true, {carried})", on_continue=go_on)
            head = f"Py.{'loop' if breaks else 'fold'} {source} {carried} fun {carried} {item} =>"
            head = f"let {carried} : {kind} := {head}"
        return [head, *_indented([*unpacking, *inner.block(statement.body, [inner.on_continue])]), *rest]

    def _carried(self, variables: tuple[tree.Local, ...]) -> tuple[str, str]:
        """The variables as one value, which is also a pattern, and its type."""
        names = ", ".join(self.terms.term(variable) for variable in variables)
        kind = " × ".join(self.terms.type(variable.type, APPLICATION) for variable in variables)
        return names if len(variables) == 1 else f"({names})", kind or "Unit"
