"""The one state: a plane of cells for each kind, and the registers."""

from playproof._learn.seeing.cells import Cells, Offset, Planes
from playproof._learn.seeing.settings import Setting
from playproof._record.steps import RESET, Action


class Scene:
    """Each cell has one kind of ground, and any things. `before` is the planes when `action` was taken."""

    __slots__ = ("action", "before", "click", "heading", "memory", "planes", "setting", "tiling")

    def __init__(self, setting: Setting, planes: Planes, memory: dict[str, int], action: Action = RESET):
        self.setting, self.tiling, self.memory, self.action = setting, setting.tiling, memory, action
        self.planes = self.before = planes
        self.heading: Offset | None = setting.roles.heading(action.id)
        self.click: Cells = 0 if self.heading else setting.tiling.clicked(action)

    def ahead(self, cells: Cells, moves: int = 1) -> Cells:
        """Where so many moves the key's way would take them."""
        if not self.heading:
            return 0
        length = moves * self.setting.roles.stride
        return self.tiling.shifted(cells, length * self.heading[0], length * self.heading[1])

    def taking(self, action: Action) -> "Scene":
        """The start of the next step."""
        return Scene(self.setting, self.planes, self.memory, action)

    def having(self, planes: Planes) -> "Scene":
        """A later point of the same step."""
        later = Scene(self.setting, self.before, self.memory, self.action)
        later.planes = planes
        return later
