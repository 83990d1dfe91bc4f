"""Tile maps of any size, seen through a camera whose top left is the world's pixel (x, y)."""

from typing import NamedTuple

from playproof.model._core import Box, Colour
from playproof.model._pictures import Picture, crop, erase, fill, only, pixel, shift, stack, tint


class MapPage(NamedTuple):
    """64 x 64 cells from a column and row that are multiples of 64. A cell's colour is its tile's number."""

    column: int
    row: int
    cells: Picture


class TileMap(NamedTuple):
    """A tile number from 0 to 15 for each known cell, at any column and row. `TileMap(())` knows none."""

    pages: tuple[MapPage, ...]


class Tileset(NamedTuple):
    """Up to 16 sprites, `pitch` (1 to 32) pixels apart, on a `ground` colour, or on nothing if that is -1."""

    sprites: tuple[Picture, ...]
    pitch: int
    ground: Colour


def tile_at(tiles: TileMap, column: int, row: int) -> int:
    """The number of a cell's tile, or -1 if it is unknown."""
    for page in tiles.pages:
        if 0 <= row - page.row < 64 and 0 <= column - page.column < 64:
            return pixel(page.cells, column - page.column, row - page.row)
    return -1


def set_tile(tiles: TileMap, column: int, row: int, tile: int) -> TileMap:
    """The map with one cell set. Unchanged unless 0 <= tile < 16."""
    cell = fill(Box(column % 64, row % 64, 1, 1), tile)
    return with_page(tiles, MapPage(column - column % 64, row - row % 64, cell))


def map_of(cells: Picture, column: int, row: int) -> TileMap:
    """A map from a picture with one pixel a cell, whose top left is at this column and row."""
    tiles = TileMap(())
    for top in (row - row % 64, row - row % 64 + 64):
        for left in (column - column % 64, column - column % 64 + 64):
            tiles = with_page(tiles, MapPage(left, top, shift(cells, column - left, row - top)))
    return tiles


def overlay(under: TileMap, over: TileMap) -> TileMap:
    """The cells of both maps. Where both know a cell, `over` has its way."""
    for page in over.pages:
        under = with_page(under, page)
    return under


def draw_tiles(tiles: TileMap, tileset: Tileset, x: int, y: int) -> Picture:
    """The whole screen from the camera at (x, y). What an unknown cell might cover stays undrawn."""
    pitch = tileset.pitch
    if not 1 <= pitch <= 32:
        return stack(())
    # A sprite may hang over into the next cell, so the cell before the first one in view counts too.
    column, row = (x + 1) // pitch - 1, (y + 1) // pitch - 1
    left, top = x - column * pitch, y - row * pitch
    cells = cells_from(tiles, column, row)
    drawn = tile_cells(cells, tileset.sprites, pitch, left, top)
    unknown = erase(fill(Box(0, 0, 64, 64), 0), cells)
    reach = tint(stack((fill(Box(0, 0, pitch, pitch), 0), *tileset.sprites)), 0)
    unseen = tile_cells(unknown, (reach,), pitch, left, top)
    return erase(stack((fill(Box(0, 0, 64, 64), tileset.ground), drawn)), unseen)


def tile_boxes(tiles: TileMap, tileset: Tileset, x: int, y: int, wanted: tuple[int, ...]) -> tuple[Box, ...]:
    """The box on the screen of each cell in view that has one of the wanted tiles, in reading order."""
    pitch = tileset.pitch
    if not 1 <= pitch <= 32:
        return ()
    cells = cells_from(tiles, x // pitch, y // pitch)
    found = stack(tuple(only(cells, tile) for tile in wanted))
    left, top = x % pitch, y % pitch
    return tuple(
        Box(column * pitch - left, row * pitch - top, pitch, pitch)
        for row in range((63 + top) // pitch + 1)
        if crop(found, Box(0, row, 64, 1)) != stack(())
        for column in range((63 + left) // pitch + 1)
        if pixel(found, column, row) >= 0
    )


def with_page(tiles: TileMap, new: MapPage) -> TileMap:
    """The map with a page laid over it. Pages stay in reading order, so equal maps are equal values."""
    if new.cells == stack(()):
        return tiles
    before = tuple(
        page
        for page in tiles.pages
        if page.row < new.row or (page.row == new.row and page.column < new.column)
    )
    after = tiles.pages[len(before) :]
    if after and after[0].row == new.row and after[0].column == new.column:
        return TileMap(
            (*before, MapPage(new.column, new.row, stack((after[0].cells, new.cells))), *after[1:])
        )
    return TileMap((*before, new, *after))


def cells_from(tiles: TileMap, column: int, row: int) -> Picture:
    """The 64 x 64 cells from this column and row, one pixel a cell."""
    return stack(tuple(shift(page.cells, page.column - column, page.row - row) for page in tiles.pages))


def tile_cells(cells: Picture, sprites: tuple[Picture, ...], pitch: int, left: int, top: int) -> Picture:
    """Each cell's sprite in reading order, for 1 <= pitch <= 32 and 0 <= left, top < 2 * pitch.

    `Picture.lean` and `_tile_arrays.py` give the same picture with no loop over the cells.
    """
    size, count = 2 * pitch - 1, min(63 // pitch + 3, 64)
    cropped = tuple(crop(each, Box(0, 0, size, size)) for each in sprites)
    picture = stack(())
    for row in range(count):
        for column in range(count):
            tile = pixel(cells, column, row)
            if 0 <= tile < len(cropped):
                picture = stack((picture, shift(cropped[tile], column * pitch - left, row * pitch - top)))
    return picture
