"""A shortest win of every practice level."""

from playproof._games.practice import carousel, crates, lanterns

LEVELS = {"lanterns": lanterns.LEVELS, "carousel": carousel.LEVELS, "crates": crates.LEVELS}

# Each sign is the place of an action among its level's `moves`, in base 36.
_ROUTES = {
    "lanterns": ("02", "0124678ab", "0022667789ade", "3459bc", "1122345667788aacdegg"),
    "carousel": ("0000", "00002222", "22220000020222", "000025522244111", "00022222200022"),
    "crates": (
        "1333",
        "333130",
        "330310222120302",
        "20220030311331330020211",
        "3000303110222223111312002200",
    ),
}


def level_routes(name):
    return [
        [level.moves[int(sign, 36)] for sign in route] for level, route in zip(LEVELS[name], _ROUTES[name])
    ]


def winning_actions(name):
    return [action for route in level_routes(name) for action in route]
