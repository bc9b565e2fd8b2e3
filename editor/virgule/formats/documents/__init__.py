"""Documents, spreadsheets and linguists' annotation files."""
