"""Every format that only a speech recogniser writes."""

from virgule.formats.recognisers import any_json, ctm, google, whisper_cpp, whisper_tsv

RECOGNISER_FORMATS = [module.FORMAT for module in (whisper_cpp, google, any_json, whisper_tsv, ctm)]
