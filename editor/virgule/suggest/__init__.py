"""From words to suggested marks and capitals."""
