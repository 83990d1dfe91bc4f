"""How large a recording may be. The reader refuses more, and the writer never writes more."""

MAX_BYTES = 1 << 30  # On disk, and again once unpacked.
MAX_LINE_BYTES = 32 << 20
MAX_LINES = 500_000
MAX_STEPS = 50_000
MAX_FRAMES_PER_STEP = 1024  # The engine itself gives up after 1,001.
MAX_LEVELS = 254  # The engine's own bound.
