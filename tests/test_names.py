"""A class's name says which class is meant."""

import ast
from collections import defaultdict
from pathlib import Path

import playproof

SOURCE = Path(playproof.__file__).parent
# Both are public, as playproof.Action and playproof.model.Action.
PUBLIC_TWICE = {"Action": ["_record/steps.py", "model/_core.py"]}


def names_used_twice(root):
    """The learner's prelude is left out, since it is text for model files."""
    places = defaultdict(list)
    for file in sorted(set(root.rglob("*.py")) - {root / "_learn/writing/prelude.py"}):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.ClassDef):
                places[node.name.lstrip("_")].append(file.relative_to(root).as_posix())
    return {name: files for name, files in places.items() if len(files) > 1}


def test_no_class_name_is_used_twice():
    assert names_used_twice(SOURCE) == PUBLIC_TWICE


def test_a_name_used_twice_is_found(tmp_path):
    (tmp_path / "one.py").write_text("class Door: ...\nclass Key: ...")
    (tmp_path / "two.py").write_text("class _Door: ...")
    assert names_used_twice(tmp_path) == {"Door": ["one.py", "two.py"]}
