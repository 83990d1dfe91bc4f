"""Square roots, limits and steps towards a point."""


def square_root(number: int) -> int:
    """The square root of a number below 2 ** 256, rounded down. It is 0 for a negative number."""
    if number < 1:
        return 0
    root = number
    for _ in range(140):  # Newton's method halves the guess on each turn until it is near.
        better = (root + number // root) // 2
        if better >= root:
            break
        root = better
    return root


def clamp(number: int, low: int, high: int) -> int:
    """The number, raised to `low` or lowered to `high`."""
    return max(low, min(number, high))


def step_towards(x: int, y: int, to_x: int, to_y: int, speed: int) -> tuple[int, int]:
    """The point moved towards another by at most `speed` on each axis, and never past it."""
    return x + clamp(to_x - x, -speed, speed), y + clamp(to_y - y, -speed, speed)


def step_along(dx: int, dy: int, numerator: int, denominator: int) -> tuple[int, int]:
    """A step of length `numerator / denominator` in the direction (dx, dy), to the nearest whole numbers."""
    whole = (dx * dx + dy * dy) * denominator * denominator
    if whole == 0:
        return 0, 0
    across = (square_root(4 * numerator * numerator * dx * dx // whole) + 1) // 2
    down = (square_root(4 * numerator * numerator * dy * dy // whole) + 1) // 2
    way = numerator * denominator
    return across * clamp(way * dx, -1, 1), down * clamp(way * dy, -1, 1)
