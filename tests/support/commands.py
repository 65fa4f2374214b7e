"""The program's commands and options, as --help shows them."""

import re
from functools import cache

from program import handtrace
from studies import FAST


@cache
def help_of(command):
    return handtrace(*command.split(), "--help", **FAST).stdout


def verbs_of(command):
    listing = re.search(r"^commands:\n(.*?)\n\n", help_of(command), re.M | re.S)
    return re.findall(r"^  (\S+)", listing[1], re.M) if listing else []


def options_of(command):
    """Each option, with the names that are listed under it."""
    options = {}
    for option, choice in re.findall(r"^  (--\S+)|^ {28}(\S+): ", help_of(command), re.M):
        if option:
            choices = options[option] = []
        else:
            choices.append(choice)
    return options


def every_command(parent=""):
    """Such as "run", "grasp train" and "simulate --kind menu"."""
    if verbs_of(parent):
        return [c for verb in verbs_of(parent) for c in every_command(f"{parent} {verb}".strip())]
    return [f"{parent} --kind {kind}" for kind in options_of(parent).get("--kind", [])] or [parent]
