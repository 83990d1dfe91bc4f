"""The sixteen colours, as the official toolkit shows them."""

PALETTE = (
    *("FFFFFF", "CCCCCC", "999999", "666666", "333333", "000000", "E53AA3", "FF7BCC"),
    *("F93C31", "1E93FF", "88D8F1", "FFDC00", "FF851B", "921231", "4FCC30", "A356D6"),
)
