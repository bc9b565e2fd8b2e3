"""The window's larger parts."""

from virgule.ui.feature import Feature
from virgule.ui.features.accessibility import Accessibility
from virgule.ui.features.captions import Captions
from virgule.ui.features.help import Help
from virgule.ui.features.interview import Interview
from virgule.ui.features.keys import Keys
from virgule.ui.features.languages import Languages
from virgule.ui.features.learning import Learning
from virgule.ui.features.listening import Listening
from virgule.ui.features.lone_label import LoneLabel
from virgule.ui.features.recent import Recent
from virgule.ui.features.recording import FromRecording
from virgule.ui.features.spelling import Spelling
from virgule.ui.features.wording import Wording

FEATURES: list[type[Feature]] = [
    Accessibility,
    Captions,
    Help,
    Interview,
    Keys,
    Languages,
    Learning,
    Listening,
    LoneLabel,
    Recent,
    FromRecording,
    Spelling,
    Wording,
]
