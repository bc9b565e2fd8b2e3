"""Suggestions about the words: mishearings, the glossary, clean read, figures and spelling."""
