"""The one reader of JSON, YAML and Python data, for every world and gimmick."""
