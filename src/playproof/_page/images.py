"""Screens as PNG images, and the replay as a GIF."""

import base64
import io
import math

from PIL import Image, ImageDraw

from playproof._page.positions import ReplayPosition, positions_of
from playproof._record.palette import PALETTE
from playproof._record.screens import SIDE, Screen
from playproof._record.steps import CLICK_ID, Outcome, Record

GIF = "replay.gif"
GIF_SCALE = 6
MAX_GIF_FRAMES = 600

_WHITE, _BLACK = PALETTE.index("FFFFFF"), PALETTE.index("000000")
_STEP_MILLISECONDS, _PAUSE_MILLISECONDS = 200, 800


def png_url(screen: Screen) -> str:
    buffer = io.BytesIO()
    _image(screen).save(buffer, "PNG", optimize=True)
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def replay_gif(record: Record) -> bytes:
    """The winning run, or all that was played if no level was won. A long one is thinned evenly."""
    everything = list(positions_of(record))
    positions = [position for position in everything if position.winning] or everything
    positions = positions[:: -math.ceil(len(positions) / MAX_GIF_FRAMES)][::-1]
    first, *rest = map(_frame, positions)
    durations = [
        _STEP_MILLISECONDS
        if position.step and position.step.outcome == Outcome.PLAYING
        else _PAUSE_MILLISECONDS
        for position in positions
    ]
    buffer = io.BytesIO()
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return buffer.getvalue()


def _frame(position: ReplayPosition) -> Image.Image:
    image = _image(position.screen).resize((SIDE * GIF_SCALE,) * 2, Image.Resampling.NEAREST)
    if position.step and position.step.action.id == CLICK_ID:
        centre = [(coordinate + 0.5) * GIF_SCALE for coordinate in position.step.action[1:]]
        pen = ImageDraw.Draw(image)
        pen.circle(centre, 3 * GIF_SCALE + 1, outline=_BLACK, width=5)
        pen.circle(centre, 3 * GIF_SCALE, outline=_WHITE, width=3)
    return image


def _image(screen: Screen) -> Image.Image:
    image = Image.frombytes("P", (SIDE, SIDE), screen)
    image.putpalette(bytes.fromhex("".join(PALETTE)))
    return image
