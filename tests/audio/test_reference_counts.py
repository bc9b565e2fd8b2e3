import subprocess
import sys

import pytest

PROGRAM = """
import sys
import {}, {}, {}
print(*(sys.getrefcount(each) % 2**32 for each in (None, True, False)))
"""


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="later Pythons do not count these")
@pytest.mark.parametrize(
    "modules", [("PySide6.QtCore", "virgule", "av"), ("av", "virgule", "PySide6.QtCore")]
)
def test_decoding_cannot_bring_a_count_that_qt_reads_to_zero(modules):
    output = subprocess.check_output([sys.executable, "-c", PROGRAM.format(*modules)])
    assert [2**29 < int(count) < 2**31 for count in output.split()] == [True] * 3
