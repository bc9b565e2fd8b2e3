"""What may change a word, and only on request: clean read, figures, the glossary and spelling."""
