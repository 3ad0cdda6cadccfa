"""Memory: facts, the exact state and a journal, distilled when that pays."""
