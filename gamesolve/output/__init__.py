"""Reports as tables, JSON, CSV and pictures."""
