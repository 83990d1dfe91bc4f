"""Writes habits down as rules. Whatever a move does to the cells comes first, and the move itself last."""

from collections.abc import Iterable

from playproof._learn import spelling
from playproof._learn.draft import DYING, LIVES, MOVE, Draft, Field, function, guard, key_guard, rule
from playproof._learn.spelling import colour, word, words
from playproof._learn.walk.carrying import carrying_draft
from playproof._learn.walk.creatures import Contact
from playproof._learn.walk.findings import Findings
from playproof._learn.walk.habits import Proviso, Trigger
from playproof._learn.walk.meetings import ACTION_KEY

_AHEAD = "onward(board, state.player, action)"
_LANDING = "landing(board, state, action)"


class Rules:
    def __init__(self, found: Findings) -> None:
        habits = found.habits
        self._sight, self._habits, self._cells = found.sight, habits, found.cells
        self._load = found.load
        self._blocking = [each.kind for each in found.species if each.contact == Contact.BLOCKS]

    def draft(self, before_the_move: Draft) -> Draft:
        pieces = [self._moving(), self._pushing(), before_the_move, self._dying(), self._living()]
        pieces += [
            self._recolouring(*item)
            for item in sorted(self._habits.recolourings.items())
            if item[0].event != "any"
        ]
        pieces += [self._trace(*item) for item in self._habits.becomes.items()]
        pieces += [self._walking(), self._toggling()]
        if every_step := self._habits.recolourings.get(Trigger("any")):
            pieces.append(self._recolouring(Trigger("any"), every_step))
        return sum(pieces, Draft())

    def _moving(self) -> Draft:
        sight, cells = self._sight, self._cells
        headings = [sight.headings.get(key, (0, 0)) for key in range(max(sight.headings) + 1)]
        step = f"return cell_{'round' if sight.wraps else 'towards'}(board.grid, cell, dx, dy)"
        if sight.stride > 1:
            step = (
                "passage = cell_towards(board.grid, cell, dx, dy)\n"
                "if passage < 0 or board.first[passage] not in "
                f"{spelling.colours(sorted(self._habits.passages - {-1}))}:\n"
                "    return -1\n"
                f"return cell_towards(board.grid, cell, {sight.stride} * dx, {sight.stride} * dy)"
            )
        if mirror := sight.mirror:
            step = f"if {mirror.test}:\n    {mirror.effect}\n{step}"
        onward = function(
            "onward(board: Board, cell: int, action: Action) -> int",
            f"The cell one move on in the key's direction, or -1.{f' {mirror.sentence}' if mirror else ''}"
            + " Opposite edges are joined." * sight.wraps,
            f"if action.id not in ARROWS:\n    return -1\ndx, dy = HEADINGS[action.id]\n{step}",
        )
        free = " or thing_at(state.things, cell) >= 0" * bool(self._habits.pushed)
        free += " or state.dead" * self._habits.dies_in_place
        free += " or state.holding" * self._habits.carries
        if self._blocking:
            kinds = spelling.colours(self._blocking)
            free += f" or any(me.cell == cell and me.colour in {kinds} for me in state.creatures)"
        is_open = function(
            f"is_open({MOVE}, cell: int) -> bool",
            f"The player can enter {_kinds_in_words(self._habits.open)}.",
            f"if cell < 0{free}:\n    return False\n"
            f"return {self._kinds_test(self._habits.open, f'{cells}[cell]')}",
        )
        return Draft(
            about=("Keys move a player over a grid, whose cells are told apart by colour.",),
            constants=(
                f"ARROWS = {spelling.row(sight.headings)}",
                f"HEADINGS: tuple[tuple[int, int], ...] = {spelling.row(headings)}",
            ),
            helpers=(
                onward,
                is_open,
                guard(
                    "way_is_open",
                    "The cell ahead can be entered.",
                    f"is_open(board, state, action, {_AHEAD})",
                ),
            ),
        )

    def _toggling(self) -> Draft:
        if not self._habits.has_toggle:
            return Draft()
        when, cause, guards = self._trigger(Trigger("key", ACTION_KEY))
        body = "return replace(state, toggled=not state.toggled)"
        flips = rule("key_flips_toggle", when, f"{cause} flips a switch that the grid does not show.", body)
        return Draft(state=(Field("toggled", "bool", "False"),), rules=(*guards, flips))

    def _kinds_test(self, kinds: dict[int, Proviso | None], subject: str) -> str:
        always = [kind for kind, proviso in sorted(kinds.items()) if not proviso]
        tests = [f"{subject} in {spelling.colours(always)}"] * bool(always)
        tests += [
            f"({subject} == {colour(kind)} and {proviso.test.format(cells=self._cells)})"
            for kind, proviso in sorted(kinds.items())
            if proviso
        ]
        return spelling.joined("or", tests)

    def _walking(self) -> Draft:
        if not self._habits.throws:
            return Draft(
                rules=(
                    rule(
                        "player_walks",
                        "way_is_open",
                        "An arrow key moves the player one step.",
                        f"return replace(state, player={_AHEAD})",
                    ),
                )
            )
        habits, cells = self._habits, self._cells
        lines, clauses, draft = [f"cell = {_AHEAD}"], [], Draft()
        if habits.slippery:
            clauses.append(f"slides on {words(sorted(habits.slippery))}")
            lines.append(
                "for _ in range(board.grid.columns + board.grid.rows):\n"
                "    further = onward(board, cell, action)\n"
                f"    if {cells}[cell] not in {spelling.colours(sorted(habits.slippery))} or not "
                "is_open(board, state, action, further):\n"
                "        break\n    cell = further"
            )
        for kind, leap in habits.springs.items():
            clauses.append(f"is thrown {leap} cells by {word(kind)}")
            further = "onward(board, " * (leap - 1) + "cell" + ", action)" * (leap - 1)
            lines.append(
                f"if {cells}[cell] == {colour(kind)} and is_open(board, state, action, {further}):\n"
                f"    return {further}"
            )
        if homing := sorted(habits.sends_home):
            clauses.append(f"is sent back to the start by {words(homing)}")
            alive = " and not state.dead" * (habits.lives and not habits.dies_at_home)
            lines.append(f"if {cells}[cell] in {spelling.colours(homing)}{alive}:\n    return board.home")
            draft = Draft(board=(Field("home", "int", "player"),))
        if habits.portals:
            clauses.append(f"is carried off by {words(sorted(habits.portals))} portals")
            lines.append("return next((end for origin, end in board.portals if origin == cell), cell)")
        else:
            lines.append("return cell")
        doc = f"An arrow key moves the player, who {spelling.listed(clauses)}."
        return draft + Draft(
            helpers=(
                function(
                    f"landing({MOVE}) -> int", "Where a move into the open cell ahead ends.", "\n".join(lines)
                ),
            ),
            rules=(rule("player_walks", "way_is_open", doc, f"return replace(state, player={_LANDING})"),),
        )

    def _pushing(self) -> Draft:
        habits, cells = self._habits, self._cells
        if self._load:
            return carrying_draft(self._load)
        if not habits.pushed:
            return Draft()
        what, ends = (
            words(sorted(habits.pushed)),
            f"ahead = {_AHEAD}\nbeyond = onward(board, ahead, action)\n",
        )
        stops = sorted(habits.stops_things & habits.open.keys())
        room = (
            "is_open(board, state, action, beyond)"
            + f" and {cells}[beyond] not in {spelling.colours(stops)}" * bool(stops)
        )
        rules = [
            function(
                f"can_push({MOVE}) -> bool",
                "A thing is ahead, with room beyond it.",
                f"{ends}return thing_at(state.things, ahead) >= 0 and {room}",
            ),
            rule(
                "player_pushes",
                "can_push",
                f"Walking into {spelling.a(what)} thing pushes it one step.",
                f"{ends}return replace(state, things=move_thing(state.things, ahead, beyond))",
            ),
        ]
        for pit, filled in sorted(habits.swallows.items()):
            name = f"pushes_into_{word(pit)}"
            test = (
                f"return beyond >= 0 and thing_at(state.things, ahead) >= 0 and {cells}[beyond] == "
                f"{colour(pit)}"
            )
            kept = "things = tuple(thing for thing in state.things if thing.cell != ahead)\n"
            rules[:0] = [
                function(
                    f"{name}({MOVE}) -> bool", f"A thing is ahead, with {word(pit)} beyond it.", ends + test
                ),
                rule(
                    f"{word(pit)}_swallows",
                    name,
                    f"A thing pushed into {word(pit)} is gone, and leaves {word(filled)}.",
                    f"{ends}{kept}return replace(state, things=things, cells=put(state.cells, beyond, "
                    f"{colour(filled)}))",
                ),
            ]
        return Draft(rules=tuple(rules))

    def _entering(self, kind: int) -> str:
        """The guard `enters_<colour>`."""
        ahead = _LANDING if self._habits.slippery and kind not in self._habits.slippery else _AHEAD
        test = f"way_is_open(board, state, action) and {self._cells}[{ahead}] == {colour(kind)}"
        return guard(f"enters_{word(kind)}", f"The player is about to step onto {word(kind)}.", test)

    def _trace(self, kind: int, left: int) -> Draft:
        if left in self._habits.open and left not in self._habits.deadly and kind != self._sight.floor:
            cell = _LANDING if self._habits.slippery else _AHEAD
            name = f"{word(kind)}_is_{'collected' if left == self._sight.floor else f'turned_{word(left)}'}"
            body = f"return replace(state, cells=put(state.cells, {cell}, {colour(left)}))"
            return Draft(
                rules=(
                    self._entering(kind),
                    rule(
                        name,
                        f"enters_{word(kind)}",
                        f"Stepping onto {word(kind)} turns it {word(left)}.",
                        body,
                    ),
                )
            )
        test = f"way_is_open(board, state, action) and state.cells[state.player] == {colour(kind)}"
        body = f"return replace(state, cells=put(state.cells, state.player, {colour(left)}))"
        return Draft(
            rules=(
                guard(f"leaves_{word(kind)}", f"The player is about to step off {word(kind)}.", test),
                rule(
                    f"{word(kind)}_turns_{word(left)}_behind",
                    f"leaves_{word(kind)}",
                    f"Stepping off {word(kind)} turns it {word(left)}.",
                    body,
                ),
            )
        )

    def _dying(self) -> Draft:
        if not (deadly := self._habits.deadly):
            return Draft()
        cell = _LANDING if self._habits.throws else _AHEAD
        test = (
            f"if not way_is_open(board, state, action):\n    return False\nentered = {self._cells}[{cell}]\n"
            f"return {self._kinds_test(deadly, 'entered')}"
        )
        return DYING + Draft(
            rules=(
                function(
                    f"enters_hazard({MOVE}) -> bool",
                    "The player is about to step onto something deadly.",
                    test,
                ),
                rule(
                    "hazard_kills",
                    "enters_hazard",
                    f"The player dies on {_kinds_in_words(deadly)}.",
                    "return replace(state, dead=True)",
                ),
            ),
        )

    def _living(self) -> Draft:
        if not (lives := self._habits.lives):
            return Draft()
        kinds = sorted(self._habits.sends_home)
        test = f"way_is_open(board, state, action) and {self._cells}[{_AHEAD}] in {spelling.colours(kinds)}"
        body = f"return replace(state, {LIVES}=state.{LIVES} - 1, dead=state.{LIVES} <= 1)"
        return DYING + Draft(
            state=(Field(LIVES, "int", str(lives)),),
            rules=(
                guard("is_hurt", f"The player is about to step onto {words(kinds)}.", test),
                rule(
                    "hurt_takes_life",
                    "is_hurt",
                    f"Stepping onto {words(kinds)} costs one of {lives} lives.",
                    body,
                ),
            ),
        )

    def _recolouring(self, trigger: Trigger, turns: dict[int, int]) -> Draft:
        when, cause, guards = self._trigger(trigger)
        floor = self._sight.floor
        options = [
            f"{colour(new)} if now == {colour(old)}{f' and first == {colour(new)}' * (old == floor)} else"
            for old, new in sorted(turns.items())
        ]
        body = "\n    ".join(
            ["cells = tuple(", *options, "now for now, first in zip(state.cells, board.first)"]
        )
        changes = [
            f"{word(old)} {'back to ' * (old == floor)}{word(new)}" for old, new in sorted(turns.items())
        ]
        name = "cells_change" if when == "always" else f"{when}_and_recolours"
        return Draft(
            rules=(
                *guards,
                rule(
                    name,
                    when,
                    f"{cause} turns {spelling.listed(changes)}.",
                    f"{body}\n)\nreturn replace(state, cells=cells)",
                ),
            )
        )

    def _trigger(self, trigger: Trigger) -> tuple[str, str, list[str]]:
        event, subject = trigger
        if event == "any":
            return "always", "Every action", []
        if event == "key":
            return f"presses_{subject}", f"Action {subject}", [key_guard(subject)]
        what = word(subject)
        if event == "enter":
            return f"enters_{what}", f"Stepping onto {what}", [self._entering(subject)]
        if event == "last":
            test = f"enters_{what}(board, state, action) and state.cells.count({colour(subject)}) == 1"
            last = guard(f"enters_last_{what}", f"It is the only {what} cell.", test)
            return (
                f"enters_last_{what}",
                f"Stepping onto the last {what} cell",
                [self._entering(subject), last],
            )
        test = (
            f"ahead = {_AHEAD}\n"
            f"return ahead >= 0 and state.cells[ahead] == {colour(subject)} and not way_is_open(board, "
            "state, action)"
        )
        return (
            f"bumps_{what}",
            f"Bumping into {what}",
            [
                function(
                    f"bumps_{what}({MOVE}) -> bool", f"The player walks into {what} and is stopped.", test
                )
            ],
        )


def portals_draft(exits: Iterable[dict[int, int]]) -> Draft:
    texts = [spelling.row(sorted(pairs.items())) for pairs in exits]
    constant, table = spelling.level_fact("PORTALS", "tuple[tuple[int, int], ...]", texts)
    return Draft(constants=(constant,), board=(Field("portals", "tuple[tuple[int, int], ...]", table),))


def _kinds_in_words(kinds: dict[int, Proviso | None]) -> str:
    ordered = sorted(kinds.items(), key=lambda item: (item[1] is not None, item[0]))
    return spelling.listed(
        [word(kind) + (f" when {proviso.clause}" if proviso else "") for kind, proviso in ordered]
    )
