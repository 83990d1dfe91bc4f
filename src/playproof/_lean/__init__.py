"""A model as Lean: the compiler, the runtime that it targets, and the toolchain."""

LEAN_VERSION = "4.33.0"
