"""Virgule restores punctuation and capitals to speech transcripts.

`load`, `restore`, `save` and `transcribe` are the Python API; docs/python.md describes them.
"""

import ctypes
import os
import sys

from virgule.api import load, restore, save, transcribe
from virgule.errors import VirguleError
from virgule.transcript.transcript import Transcript

__version__ = "0.2.0"
__all__ = ["Transcript", "VirguleError", "load", "restore", "save", "transcribe"]

# Unless this is set before it loads, onnxruntime keeps a device id and uploads usage reports.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# CTranslate2 reads this as it loads. Without it, much of the encoder's time goes on page faults.
os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "512")

# On Python 3.11, PyAV 19 sets these objects' reference counts to 2**61, and then lets them drift
# down. PySide 6.12 reads only a count's low 32 bits, and aborts the process when those reach zero.
# PyAV leaves a count alone if it is that large already.
if sys.version_info < (3, 12):
    for _constant in (None, True, False, NotImplemented, Ellipsis):
        ctypes.c_ssize_t.from_address(id(_constant)).value = 2**61 + 2**30
