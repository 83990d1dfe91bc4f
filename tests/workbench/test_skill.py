"""The skill names only what exists, and reaches a project without harming it."""

import json
import re
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from playproof._cli.commands import app
from playproof._errors import BadInput
from playproof._games.practice import PRACTICE_GAMES
from playproof._workbench.instructions import ADVICE, AGENTS, METHOD, SKILL, system_prompt
from playproof._workbench.looking import VIEWS
from playproof._workbench.tools import TOOLS

COMMANDS = typer.main.get_command(app).commands
PAGE = (Path(__file__).parents[2] / "docs" / "coding-agents.md").read_text()
SKILL_FILES = [f"{folder}/skills/playproof/SKILL.md" for folder in (".agents", ".claude")]


def flags(*commands):
    return {"--help"} | {flag for command in commands for each in command.params for flag in each.opts}


def missing(text):
    """The commands, flags and views that the text names and the command line lacks."""
    lacking = set(re.findall(r"(?<![\w-])--[a-z][\w-]*", text)) - flags(*COMMANDS.values())
    shell = "\n".join(re.findall(r"(?s)```sh\n(.*?)```", text))
    for line in re.findall(r"(?m)^playproof ([^#\n]*)", shell) + re.findall(r"`playproof ([^`]*)`", text):
        name, *words = line.split()
        if name not in COMMANDS:
            lacking.add(name)
            continue
        lacking |= set(re.findall(r"--[\w-]+", line)) - flags(COMMANDS[name])
        if name == "look":
            views = " ".join(words[1:]).partition("--")[0].split()
            lacking |= set(views) - set(VIEWS)
    return lacking


def skill(*arguments):
    return CliRunner().invoke(app, ["skill", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize("text", [SKILL, AGENTS, PAGE], ids=["skill", "agents", "manual"])
def test_every_command_flag_and_view_that_is_named_exists(text):
    assert "playproof skill" in text or "playproof act" in text
    assert missing(text) == set()


def test_a_name_that_does_not_exist_is_noticed():
    text = "```sh\nplayproof jump RUN\nplayproof act RUN --png FILE\n```\n`playproof look RUN maze`, `--fast`"
    assert missing(text) == {"jump", "--png", "maze", "--fast"}


def test_the_skill_is_in_the_agent_skills_format_and_names_no_game():
    nothing, head, body = SKILL.split("---\n", 2)
    fields = dict(line.split(": ") for line in head.splitlines())  # A second colon would not be YAML.
    assert not nothing and set(fields) <= {"name", "description", "license", "compatibility"}
    assert fields["name"] == "playproof" and 0 < len(fields["description"]) <= 1024
    assert len(body.splitlines()) < 500
    words = set(re.findall(r"\w+", SKILL + AGENTS))
    assert [word for word in words if word in PRACTICE_GAMES or re.fullmatch(r"[a-z]\w\d\d", word)] == []


def test_the_skill_shows_every_tool():
    assert [tool.__name__ for tool in TOOLS if f"playproof {tool.__name__} " not in SKILL] == []


def test_the_prompt_shares_the_skills_method_and_none_of_its_shell():
    assert METHOD in system_prompt() and ADVICE in system_prompt()
    assert 500 < len(METHOD) < 1900
    assert not re.search(r"playproof |--\w", METHOD + ADVICE)


def test_a_project_gets_the_files_once(tmp_path):
    project = tmp_path / "new" / "project"
    assert skill(project).count(": written") == 3
    assert [(project / name).read_text() for name in ["AGENTS.md", *SKILL_FILES]] == [AGENTS, SKILL, SKILL]
    assert set(json.loads(skill(project, "--json"))["files"].values()) == {"current"}


def test_the_users_own_files_and_links_are_kept(tmp_path):
    (tmp_path / "AGENTS.md").write_bytes(b"Mine \xff")
    link = tmp_path / SKILL_FILES[1]
    link.parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "elsewhere.md")
    said = skill(tmp_path)
    assert said.count("was kept") == 2 and f"read {SKILL_FILES[0]}" in said
    assert (tmp_path / "AGENTS.md").read_bytes() == b"Mine \xff"
    assert not link.exists() and (tmp_path / SKILL_FILES[0]).read_text() == SKILL


def test_printing_writes_nothing_and_a_file_is_no_project(tmp_path):
    assert skill(tmp_path, "--print").strip() == SKILL.strip()
    assert not any(tmp_path.iterdir())
    (tmp_path / "file").touch()
    with pytest.raises(BadInput, match=r"cannot write .*AGENTS\.md"):
        skill(tmp_path / "file")
