"""The Glossary tab, and the switches for suggestions that change words."""
