"""Runs at rest: the run folder, the archive and the summary. docs/formats.md describes the files."""
