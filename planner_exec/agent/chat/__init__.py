"""`create_agent`: a strategy's graph, taking and returning messages."""
