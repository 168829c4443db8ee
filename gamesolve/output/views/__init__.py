"""A module per kind of report, each with `describe(report) -> list[Block]`."""
