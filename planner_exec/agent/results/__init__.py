"""What a run did and cost, worked out from its trace."""
