"""Tables as people really save them. Start with `read_table`."""

from .errors import TableError
from .reader import Table, read_table

__all__ = ["Table", "TableError", "read_table"]
