"""The model of a canvas: how it is read and drawn, and the rules of the tool."""

import numpy as np

from playproof._learn import spelling
from playproof._learn.canvas.easel import Easel
from playproof._learn.canvas.tool import Look, Tool, Trigger
from playproof._learn.draft import MOVE, SITUATION, Condition, Draft, Field, function, guard, record, rule
from playproof._learn.pixels import mask_of
from playproof._learn.sprites import patches
from playproof._record.screens import as_grid
from playproof._record.steps import CLICK_ID, UNDO_ID
from playproof.model import Box, grown

_MARKER_REACH = 3
_KINDS = (
    record(
        "kind",
        "Stamp",
        "What the tool prints on the canvas, at an action with this id. A click must be on the `nib`.",
        *("id: int", "nib: Box", "shape: Picture"),
    ),
    record(
        "kind",
        "Pose",
        "How the tool stands: its main patch of ink, its look, the pose after each key, and its stamps.",
        *(
            "patch: Box",
            "frame: Picture",
            "inked: Picture",
            "following: tuple[int, ...]",
            "stamps: tuple[Stamp, ...]",
        ),
    ),
    record("kind", "Swatch", "A sample of an ink.", "box: Box", "ink: Colour"),
)
MATCHING = Condition(
    "matches_reference", "the canvas is the same as the reference picture", "state.canvas == board.reference"
)


def canvas_draft(easels: dict[int, Easel], tool: Tool) -> Draft:
    return _objects(easels, tool) + _swatches(easels) + _RULES


def _objects(easels: dict[int, Easel], tool: Tool) -> Draft:
    outfits = [
        spelling.block("", (_pose(tool, pose, looks) for pose in range(len(tool.poses))))
        for _, looks in sorted(tool.looks.items())
    ]
    facts = {
        "OUTFIT": ("int", [str(tool.outfits[level]) for level in easels]),
        "GROUND": ("Colour", [spelling.colour(easel.ground) for easel in easels.values()]),
        "CANVAS": ("Box", [spelling.box(easel.canvas) for easel in easels.values()]),
        "REFERENCE": ("Box", [spelling.box(easel.reference) for easel in easels.values()]),
        "INKS": ("tuple[Colour, ...]", [spelling.colours(easel.inks) for easel in easels.values()]),
    }
    constants, values = zip(*(spelling.level_fact(name, *fact) for name, fact in facts.items()))
    return Draft(
        about=("A tool stamps ink on a canvas.",),
        constants=constants,
        kinds=(*_KINDS, spelling.block("OUTFITS: tuple[tuple[Pose, ...], ...] = ", outfits)),
        reading=(
            *(f"{name.lower()} = {value}" for name, value in zip(facts, values)),
            "poses = OUTFITS[outfit]",
            "rest = parts(erase(screen, stack((fill(canvas, 0), fill(reference, 0)))))",
            "ink = max(inks, key=lambda colour: sum(part.size for part in rest if part.colour == colour))",
            "patch = max(tuple(part for part in rest if part.colour == ink), key=lambda part: part.size).box",
            "pose = max(tuple(it.patch for it in poses).index(patch), 0)",
        ),
        board=(
            Field("poses", "tuple[Pose, ...]", "poses"),
            Field(
                "reference",
                "Picture",
                "shift(crop(screen, reference), canvas.x - reference.x, canvas.y - reference.y)",
            ),
            Field(
                "backdrop",
                "Picture",
                "stack((screen, tint(stack((poses[pose].frame, poses[pose].inked)), ground)))",
            ),
        ),
        state=(
            Field("canvas", "Picture", "crop(screen, canvas)"),
            Field("ink", "Colour", "ink"),
            Field("pose", "int", "pose"),
        ),
        layers=(
            "board.backdrop",
            "state.canvas",
            "board.poses[state.pose].frame",
            "tint(board.poses[state.pose].inked, state.ink)",
        ),
    )


def _pose(tool: Tool, pose: int, looks: dict[int, Look]) -> str:
    """A pose not yet seen in an outfit is presumed to look as it does in another."""
    look = looks.get(pose) or next(others[pose] for others in tool.looks.values() if pose in others)
    following = (tool.following(pose, key) for key in range(UNDO_ID + 1))
    stamps = (
        _stamp(trigger, patches(np.where(known.shape, 0, -1)))
        for (at, trigger), known in tool.prints.items()
        if at == pose and known.shape.any() and (isinstance(trigger, int) or trigger in look.nibs)
    )
    fields = [
        spelling.box(tool.poses[pose]),
        patches(np.where(look.inked, -1, look.pixels)),
        patches(np.where(look.inked, 0, -1)),
        spelling.row(pose if end is None else end for end in following),
        spelling.block("", stamps),
    ]
    return spelling.call("Pose", fields)


def _stamp(trigger: Trigger, shape: str) -> str:
    number, nib = (trigger, Box(0, 0, 0, 0)) if isinstance(trigger, int) else (CLICK_ID, grown(trigger, 1))
    return spelling.call("Stamp", [str(number), spelling.box(nib), shape])


def _swatches(easels: dict[int, Easel]) -> Draft:
    if not (look := next(iter(easels.values())).look):
        return Draft(board=(Field("swatches", "tuple[Swatch, ...]", "()"),))
    swatches = f"""tuple(
    Swatch(grown(part.box, 1), part.colour)
    for part in rest
    if (part.box.width, part.box.height, part.size) == {look.width, look.height, look.width * look.height}
    and colour_around(screen, part.box) == {spelling.colour(look.border)}
)"""
    before, after = (as_grid(screen).astype(np.int8) for screen in (look.chosen.before, look.chosen.after))
    near = (before != after) & mask_of([grown(look.box, _MARKER_REACH)])
    markers = spelling.block(
        "MARKERS = ", (patches(np.where(near, pixels, -1)) for pixels in (before, after))
    )
    corner = grown(look.box, 1)
    body = f"""
        return stack(tuple(
            shift(MARKERS[int(swatch.ink == state.ink)], swatch.box.x - {corner.x}, swatch.box.y - {corner.y})
            for swatch in board.swatches
        ))"""
    return Draft(
        constants=(markers,),
        board=(Field("swatches", "tuple[Swatch, ...]", swatches),),
        helpers=(
            function(f"draw_markers({SITUATION}) -> Picture", "What shows which swatch is chosen.", body),
        ),
        layers=("draw_markers(board, state)",),
    )


_RULES = Draft(
    helpers=(
        function(
            f"targets({SITUATION}) -> tuple[Box, ...]",
            "What can be clicked: the swatches, and then the tool's nibs.",
            """
            nibs = tuple(stamp.nib for stamp in board.poses[state.pose].stamps)
            return tuple(swatch.box for swatch in board.swatches) + nibs""",
        ),
        function(
            f"printed({MOVE}) -> tuple[Picture, ...]",
            "The shapes that an action stamps.",
            f"""
            return tuple(
                stamp.shape
                for n, stamp in enumerate(board.poses[state.pose].stamps)
                if stamp.id == action.id
                and (stamp.id != {CLICK_ID} or action.target == len(board.swatches) + n)
            )""",
        ),
    ),
    rules=(
        guard("hits_swatch", "The click is on a swatch.", "0 <= action.target < len(board.swatches)"),
        rule(
            "click_chooses_ink",
            "hits_swatch",
            "Clicking a swatch chooses its ink.",
            "return replace(state, ink=board.swatches[action.target].ink)",
        ),
        guard("can_stamp", "The tool has a stamp for this action.", "len(printed(board, state, action)) > 0"),
        rule(
            "tool_stamps",
            "can_stamp",
            "The tool stamps a shape on the canvas in the chosen ink. The shape depends on its pose.",
            "shape = printed(board, state, action)[0]\n"
            "return replace(state, canvas=stack((state.canvas, tint(shape, state.ink))))",
        ),
        guard(
            "can_move_tool",
            "The key leads to another pose.",
            "board.poses[state.pose].following[action.id] != state.pose",
        ),
        rule(
            "key_moves_tool",
            "can_move_tool",
            "A key moves the tool to its next pose that way.",
            "return replace(state, pose=board.poses[state.pose].following[action.id])",
        ),
    ),
)
