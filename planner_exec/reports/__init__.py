"""Results, tables and charts, all computed from traces."""
