"""What an agent is told, all of it taken from the skill. It says nothing of any one game."""

from importlib.resources import files

from playproof._workbench.guide import guide

_SKILLS = files(__package__) / "skills"
SKILL = (_SKILLS / "playproof" / "SKILL.md").read_text(encoding="utf-8")
AGENTS = (_SKILLS / "AGENTS.md").read_text(encoding="utf-8")


def _section(title: str) -> str:
    return SKILL.split(f"\n## {title}\n\n")[1].split("\n## ")[0]


METHOD = _section("The method")
"""Short, since MCP clients cut a server's instructions at about 2 KB."""

ADVICE = "\n".join(f"## {title}\n\n{_section(title)}" for title in ("Spending few actions", "Modelling"))


def system_prompt() -> str:
    return f"{METHOD}\n{ADVICE}\n{guide()}"
