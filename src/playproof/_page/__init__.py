"""The replay page, the gallery and the GIF. docs/page.md describes what they show."""
