"""A job's record or an error, saved in place of the transcript: says what happened."""

from typing import Any

from virgule.formats.contract import FormatError
from virgule.formats.recognisers.fields import dig

_STATUSES = (("status",), ("job", "status"), ("TranscriptionJob", "TranscriptionJobStatus"))
_CAUSES: tuple[tuple[str | int, ...], ...] = (
    ("error", "message"),  # Google, OpenAI, Azure
    ("error",),  # AssemblyAI
    ("err_msg",),  # Deepgram
    ("failure_detail",),  # Rev.ai
    ("job", "errors", 0, "message"),  # Speechmatics
    ("TranscriptionJob", "FailureReason"),  # Amazon
    ("properties", "error", "message"),  # Azure batch
    ("details", 0, "errorMessage"),  # Azure batch report
)
_FAILED = {"error", "failed", "rejected", "deleted", "expired"}
_UNFINISHED = {"queued", "processing", "in_progress", "notstarted", "running", "waiting"}
_FINISHED = {"completed", "succeeded", "transcribed", "done"}


def _first_text(root: Any, paths: tuple[tuple[str | int, ...], ...]) -> str:
    values = (dig(root, *path) for path in paths)
    return next((" ".join(each.split()) for each in values if each and isinstance(each, str)), "")


def _status(root: Any) -> str:
    if "google.cloud.speech" in _first_text(root, (("metadata", "@type"),)):
        return "done" if root.get("done") else "running"
    return _first_text(root, _STATUSES).lower()


def refuse_if_job(root: Any) -> None:
    status, cause = _status(root), _first_text(root, _CAUSES)
    if cause or status in _FAILED:
        cause = cause[:300] or f"its status is {status}"
        raise FormatError(f"the transcription job failed: {cause}")
    if status in _UNFINISHED:
        raise FormatError(f"the transcription job had not finished ({status}); fetch it again")
    if status in _FINISHED and dig(root, "text") != "":
        raise FormatError("this is the record of a finished job, and holds no transcript")
