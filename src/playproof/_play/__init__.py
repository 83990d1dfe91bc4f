"""Playing a game: the session, the authors that choose its actions, resuming and online play."""
