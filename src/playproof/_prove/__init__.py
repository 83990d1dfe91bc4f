"""Certificates and the text of proofs. Nothing here needs trust."""
