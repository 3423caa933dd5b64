"""Tables as people save them: CSV, TSV and XLSX in, and CSV that is safe to open out."""
