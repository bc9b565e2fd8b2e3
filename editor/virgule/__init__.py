"""Virgule restores punctuation and capitals to speech transcripts.

`load`, `restore`, `save` and `transcribe` are the Python API; docs/python.md describes them.
"""

import os

from virgule.api import load, restore, save, transcribe
from virgule.errors import VirguleError
from virgule.transcript.transcript import Transcript

__version__ = "0.2.0"
__all__ = ["Transcript", "VirguleError", "load", "restore", "save", "transcribe"]

# Unless this is set before it loads, onnxruntime keeps a device id and uploads usage reports.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# CTranslate2 reads this as it loads. Without it, much of the encoder's time goes on page faults.
os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "512")
