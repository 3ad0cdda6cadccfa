"""Teaching a policy to play a gimmick."""
