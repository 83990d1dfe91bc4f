"""Lean: the compiler, the runtime, certificates, the toolchain, the archive and `verify`."""
