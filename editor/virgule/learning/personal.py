"""Gives a pack what it has learned from this user."""

from virgule.restore.pack import Pack


def personalised(pack: Pack) -> Pack:
    return pack
