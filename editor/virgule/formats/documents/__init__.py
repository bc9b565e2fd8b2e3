"""Documents, spreadsheets and linguists' annotation files."""

from virgule.formats.documents import csv, docx, elan, pdf, textgrid

FORMATS = [module.FORMAT for module in (docx, pdf, textgrid, elan, csv)]
