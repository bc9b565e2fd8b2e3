"""An open document with its suggestions, glossary, learning and rules of saving. No Qt."""
