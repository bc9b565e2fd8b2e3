"""Documents, spreadsheets and linguists' annotation files."""

from virgule.formats.documents import csv, docx, elan, textgrid

FORMATS = [module.FORMAT for module in (docx, textgrid, elan, csv)]
