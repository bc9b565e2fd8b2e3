"""Offers to read `Paris: we left at dawn` as speech, where Paris was taken for a speaker."""

from virgule.formats.text_layout import lone_label
from virgule.transcript.speakers import label_as_speech
from virgule.ui.context import Context, Feature
from virgule.ui.workspace.workspace import Workspace


class LoneLabel(Feature):
    """Posts that offer when a text file opens."""

    def __init__(self, context: Context, workspace: Workspace) -> None:
        super().__init__(context, workspace)
        document = workspace.document
        name = lone_label(document.transcript.source)
        if not (name and document.format and document.format.name == "txt"):
            return

        def make_speech() -> None:
            if edit := label_as_speech(document.transcript, name):
                document.history.apply(edit)

        if document.transcript.speakers == [name]:
            text = f"The first word, “{name}”, was taken for the speaker's name."
            workspace.notices.post("label", text, {"It Is Speech": make_speech})
