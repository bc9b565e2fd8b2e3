"""Speech recognition: Whisper on CTranslate2."""
