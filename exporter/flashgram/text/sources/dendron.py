"""Dendron's workspaces, whose links are [[label|note]] and whose notes have dotted names."""

import re
from os.path import isfile
from pathlib import Path, PurePosixPath

import regex

from flashgram.errors import FlashgramError
from flashgram.text.decoding import read_lines
from flashgram.text.report import UnreadableError

_LINK = re.compile(r"(?<!!)\[\[(?:(?P<label>[^\[\]|\n]+?)\\?\|)?(?P<target>[^\[\]|\n]+)\]\]")
_TELLING_LINK = regex.compile(
    r"""
      [\[|] dendron://
    | \[\[ [^\[\]|.\n]++ \| \p{Ll}[\p{Ll}\d-]{2,}+ (?: \. [\p{Ll}\d-]++ )++      # [[how to prune|garden.roses]],
      (?<! \.(?:\p{L}{1,2}|com|org|net|pdf|png|jpg|txt) ) (?: \]\] | \# )        # but not [[Node|node.js]]
    """,
    regex.VERBOSE,
)
_GENERATED_KEYS = ("\nid:", "\ndesc:", "\nupdated:", "\ncreated:")


def is_workspace(folder: Path) -> bool:
    return isfile(folder / "dendron.yml")  # noqa: PTH113


def private_vaults(workspace: Path) -> list[regex.Pattern[str]]:
    """The folders whose `visibility` is private."""
    import yaml  # slow to load, and few sources lie in a workspace

    path = workspace / "dendron.yml"
    try:
        settings = yaml.safe_load("\n".join(read_lines(path, "utf-8"))) or {}
        vaults = (settings.get("workspace") or settings).get("vaults") or []
        folders = [PurePosixPath(vault["fsPath"]) for vault in vaults if vault.get("visibility") == "private"]
    except (UnreadableError, yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise FlashgramError(f"{path} is damaged, so its private vaults are not known. Repair or remove it.") from None
    return [regex.compile("^" + regex.escape(f"{folder}/") if folder.name else r"\.md$") for folder in folders]


def is_dendron_note(note: str, frontmatter: str) -> bool:
    """For a note that lies in no workspace."""
    return all(key in frontmatter for key in _GENERATED_KEYS) or ("[[" in note and bool(_TELLING_LINK.search(note)))


def as_obsidian(note: str) -> str:
    """The note with its links turned round, and without the lines that it marks as not to be published."""
    rows = ("" if "<!--LOCAL_ONLY_LINE-->" in row.replace(" ", "") else row for row in note.split("\n"))
    return _LINK.sub(_turned_round, "\n".join(rows))


def _turned_round(link: re.Match[str]) -> str:
    target = link["target"].strip()
    if target.startswith("dendron://"):  # and the name of a vault
        target = target.split("/", 3)[-1]
    last_name = target.partition("#")[0].rpartition(".")[2].replace("-", " ")
    return f"[[{target}|{(link['label'] or last_name).strip()}]]"
