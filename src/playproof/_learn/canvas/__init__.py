"""A tool that stamps ink on a canvas, beside a reference picture."""
