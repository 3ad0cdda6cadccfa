"""Text adventures."""
