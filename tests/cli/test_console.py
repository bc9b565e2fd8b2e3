"""What a file holds is printed as text, and cannot steer the terminal."""

from virgule.cli.console import terminal_line


def test_controls_become_spaces_and_joiners_stay():
    spelled = "\u0645\u06cc\u200c\u0631\u0648\u0645 \u0915\u094d\u200d\u0937 oui\u202f?"
    assert terminal_line(spelled) == spelled
    assert terminal_line("a\x1b[2Jb\nc\td\x9be\u202ef\udc80") == "a [2Jb c d e f "
