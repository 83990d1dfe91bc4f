"""All that a reader must trust: an archive in, its statements out, and the kernel's verdict on them.

Read `check.py` first. Nothing here runs a model or writes a proof.
"""
