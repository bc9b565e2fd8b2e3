"""Readers of speech recognisers' own output."""

from virgule.formats.recognisers import any_json, ctm, google, whisper_cpp, whisper_tsv

FORMATS = [module.FORMAT for module in (whisper_cpp, google, any_json, whisper_tsv, ctm)]
