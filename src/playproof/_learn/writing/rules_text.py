"""The part of a model that says its rules, its hidden state, and how a level is won and lost."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from playproof._learn.rules.effects import Become, Motion
from playproof._learn.rules.ordering import groups
from playproof._learn.rules.registers import Register, Tally
from playproof._learn.rules.rulebook import MOST_TICKS, Rule, Rulebook, Stage, registers_in, wrappings
from playproof._learn.rules.terms import Guard, Kinds, Term
from playproof._learn.writing import spelling
from playproof._learn.writing.draft import MOVE, SITUATION, Draft, function, rule
from playproof._learn.writing.naming import Naming

_WHEN = {
    Stage.SLIDE: "Again and again, ",
    Stage.DRIFT: "Then ",
    Stage.SETTLE: "Again and again, ",
    Stage.FOLLOW: "Then ",
}


def check_text(guard: Guard, names: Naming) -> str:
    tests = [term.text(names) if holds else _negated(term.text(names)) for term, holds in guard]
    return " and ".join(tests) or "True"


def check_words(guard: Guard, names: Naming) -> str:
    return spelling.listed([term.words(names, holds) for term, holds in guard]) or "any action is taken"


def _negated(test: str) -> str:
    return f"not {test}" if re.fullmatch(r"some\(.*\)", test) else f"not ({test})"


def picking(guard: Guard, cells: str, names: Naming) -> str:
    """The body of a function that gives those of the cells at which a guard holds."""
    checks = tuple(condition for condition in guard if condition.term.is_check)
    lines = [f"if not ({check_text(checks, names)}):", "    return NOWHERE"] * bool(checks)
    if len(checks) == 1:
        lines[0] = f"if {check_text((checks[0]._replace(holds=not checks[0].holds),), names)}:"
    for term, holds in guard:
        if not term.is_check:
            lines.append(f"cells = {'common' if holds else 'erase'}({cells}, {term.text(names)})")
            cells = "cells"
    if cells == "cells":
        return "\n".join([*lines[:-1], lines[-1].replace("cells = ", "return ", 1)])
    return "\n".join([*lines, f"return {cells}"])


def sentence(one: Rule, names: Naming, guard: Guard) -> str:
    (stage, layer), does = one.subject, one.effect.words(names)
    who = names.noun(layer) if stage != Stage.CHANGE or one.effect == Become(None) else "a cell"
    own = [c for c in guard if c.holds and isinstance(c.term, Kinds) and set(c.term.kinds) <= set(layer)]
    if own and stage == Stage.CHANGE and isinstance(kinds := own[0].term, Kinds):
        guard, who = tuple(c for c in guard if c != own[0]), names.noun(kinds.kinds)
        does = does.replace("gets", "becomes")
    places = spelling.listed([term.words(names, holds) for term, holds in guard if not term.is_check])
    tests = [f"it {places}"] * bool(places) + [
        term.words(names, holds) for term, holds in guard if term.is_check
    ]
    text = f"{_WHEN.get(stage, '')}{who} {does}" + f" if {', and '.join(tests)}" * bool(tests)
    return spelling.sentence(text)


def add_rules(names: Naming, rulebook: Rulebook) -> None:
    for stage, own in groupby(rulebook.rules, lambda one: one.subject.stage):
        for group in groups(list(own), names.roles):
            _add_group(names, stage, group)


def _add_group(names: Naming, stage: Stage, group: list[Rule]) -> None:
    layer, verbs = (
        names.layer(group[0].subject.layer),
        list(dict.fromkeys(one.effect.verb(names) for one in group)),
    )
    verb = {Stage.PUSH: "are_pushed", Stage.SLIDE: "slide", Stage.DRIFT: "drift", Stage.SETTLE: "settle"}.get(
        stage, verbs[0] if len(verbs) == 1 else "change"
    )
    name = names.unique((stage, *group), f"{layer}_{verb if layer.endswith('s') else _third_person(verb)}")
    ticks = f", ticks={MOST_TICKS}" * stage.repeats
    names.draft.rules += _group_text(names, name, group, f"@rule(when={{}}{ticks})")
    for number, one in enumerate(group):
        if one.rivals and set(registers_in(one.rivals)) <= set(
            registers_in(tuple(each.guard for each in group))
        ):
            rival = [*group[:number], one._replace(guard=one.rivals[0]), *group[number + 1 :]]
            names.draft.rules += _group_text(names, f"{name}_rival", rival, f"@rival(of={name}, when={{}})")
            break


def _third_person(verb: str) -> str:
    first, joint, rest = verb.partition("_")
    return {"go": "goes", "copy": "copies", "vanish": "vanishes"}.get(first, f"{first}s") + joint + rest


def _group_text(names: Naming, name: str, group: Sequence[Rule], decorator: str) -> list[str]:
    """A function that picks the cells for each of the rules, a guard, and one effect."""
    texts, lines, calls = [], [], []
    taken: dict[str, list[str]] = {}
    results: dict[str, list[str]] = {}
    for number, one in enumerate(group, 1):
        field, is_motion = names.layer(one.subject.layer), isinstance(one.effect, Motion)
        suffix = f"_{number}" * (len(group) > 1)
        picker, cells = f"where_{name}{suffix}", f"cells{suffix}"
        body = picking(
            (*one.guard, *one.effect.needs), f"state.{field}" if is_motion else "board.inside", names
        )
        texts.append(function(f"{picker}({MOVE}) -> Picture", "", body))
        calls.append(call := f"{picker}(board, state, action)")
        earlier = taken.setdefault(field, [])
        lines.append(
            f"{cells} = erase({call}, {spelling.stacked(earlier)})" if earlier else f"{cells} = {call}"
        )
        earlier.append(cells)
        results.setdefault(field, []).append(one.effect.text(names, f"state.{field}", cells))
    changes = []
    for field, given in results.items():
        rest = (
            f"state.{field}"
            if field == "ground"
            else f"erase(state.{field}, {spelling.stacked(taken[field])})"
        )
        changes.append(f"{field}={spelling.stacked([rest, *(one for one in given if one != 'NOWHERE')])}")
    test = " or ".join(f"some({call})" for call in calls)
    texts.append(function(f"if_{name}({MOVE}) -> bool", "", f"return {test}"))
    doc = " ".join(sentence(one, names, one.guard) for one in group)
    doc += " Where several of these apply, the first does." * any(
        len({r.effect for r in group if r.subject == one.subject}) > 1 for one in group
    )
    body = "\n".join([*lines, _returning(changes)])
    return [*texts, function(f"{name}({MOVE}) -> State", doc, body, decorator.format(f"if_{name}"))]


def _returning(changes: Iterable[str]) -> str:
    return f"return {spelling.replaced('state', changes)}"


def _snapshots(draft: Draft) -> list[str]:
    """The fields that the rules so far compare with the start of the step."""
    return sorted(set(re.findall(r"state\.(\w+)_before\b", "\n".join(draft.rules))))


def add_rules_on_reset(names: Naming) -> None:
    """Those printed so far."""
    draft = names.draft
    fields = _snapshots(draft)
    lines = [f"state = {spelling.replaced('state', (f'{n}_before=state.{n}' for n in fields))}"] * bool(
        fields
    )
    rules = re.findall(r"@rule\(when=(\w+)(, ticks)?.*\ndef (\w+)", "\n".join(draft.rules))
    for ticks, run in groupby(rules, lambda found: found[1]):
        steps = [
            f"state = {name}(board, state, action) if {when}(board, state, action) else state"
            for when, _, name in run
        ]
        loop = [
            f"for _ in range({MOST_TICKS}):",
            "earlier = state",
            *steps,
            "if state == earlier:",
            "    break",
        ]
        lines += ["\n    ".join(loop)] if ticks else steps
    ending = _returning(f"{n}_before=NOWHERE" for n in fields) if fields else "return state"
    doc, body = "The rules act on a reset too.", "\n".join(["action = Action(0, 0, 0, -1)", *lines, ending])
    draft.helpers["after_reset"] = function(f"after_reset({SITUATION}) -> State", doc, body)
    draft.state["level"] = "int", "level"
    draft.on_entering = "after_reset(board, entered) if previous.level == fresh.level > 1 else entered"


def add_registers(names: Naming, needed: object) -> None:
    registers: tuple[Register, ...] = registers_in(needed)
    wraps, changes = wrappings(needed), []
    for register in registers:
        name, value = register.text(names).removeprefix("state."), register.after_text(names)
        names.draft.state[name] = (
            "Picture" if isinstance(register, Term) else "int",
            register.start_text(names),
        )
        if isinstance(register, Tally) and register.lasts:
            names.draft.kept[name] = f"previous.{name}"
        if isinstance(register, Tally) and register.counts_resets:
            names.draft.state["level"] = "int", "level"
            names.draft.kept[name] = "int(previous.level == fresh.level)"
        if wrapping := wraps.get(register):
            cap, period = wrapping
            wrapped = f"min({value}, {cap})" if period == 1 else f"({value}) % {period}"
            value = f"min({value}, {cap} + ({value} - {cap}) % {period})" if cap and period > 1 else wrapped
        changes.append(f"{name}={value}")
    if registers:
        nouns = spelling.listed(list(dict.fromkeys(register.about(names) for register in registers)))
        body = _returning(changes)
        names.draft.rules.append(rule("remember", "always", f"The game keeps track of {nouns}.", body))


def add_losses(
    names: Naming, losses: Sequence[Guard], others: Sequence[tuple[str, str]] = ()
) -> list[tuple[str, str]]:
    """Gives each way to lose, as words and a test of the state. One that depends on the step sets a flag."""
    found = list(others)
    for guard in losses:
        test, words = check_text(guard, names), check_words(guard, names)
        if not re.search(r"\baction\b|_before\b", test):
            found.append((words, test))
            continue
        name = names.unique(guard, "fatal_step")
        names.draft.state["is_fatal"] = "bool", "False"
        names.draft.rules.append(function(f"if_{name}({MOVE}) -> bool", "", f"return {test}"))
        doc, body = f"A step is fatal if {words}.", "return replace(state, is_fatal=True)"
        names.draft.rules.append(rule(name, f"if_{name}", doc, body))
        found.append(("a step was fatal", "state.is_fatal"))
    return list(dict.fromkeys(found))


def losing(name: str, ways: Sequence[tuple[str, str]], decorator: str) -> str:
    doc = spelling.sentence(", or ".join(words for words, _ in ways) or "nothing loses the level")
    tests = [f"({test})" if " and " in test and len(ways) > 1 else test for _, test in ways]
    return function(f"{name}({SITUATION}) -> bool", doc, f"return {' or '.join(tests) or False}", decorator)


def winning(number: int, guard: Guard, names: Naming, test: str) -> str:
    name, decorator = (
        (f"rival_goal_{number}", "@rival(of=goal_is_met)") if number else ("goal_is_met", "@wins")
    )
    return function(
        f"{name}({SITUATION}) -> bool",
        spelling.sentence(check_words(guard, names)),
        f"return {test}",
        decorator,
    )


def add_snapshots(names: Naming) -> None:
    """Rules that compare with the start of the step read a copy, which is dropped so that equal states are
    equal.
    """
    draft, fields = names.draft, _snapshots(names.draft)
    draft.state |= {f"{field}_before": ("Picture", "NOWHERE") for field in fields}
    if fields:
        noting = _returning(f"{field}_before=state.{field}" for field in fields)
        forgetting = _returning(f"{field}_before=NOWHERE" for field in fields)
        draft.rules.insert(0, rule("step_begins", "always", "Where things were is noted.", noting))
        draft.rules.append(rule("step_ends", "always", "Where things were is forgotten.", forgetting))
