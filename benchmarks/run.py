"""Turns and tokens per stage and strategy. It takes the options of `planner-exec bench`."""

import sys

from planner_exec.cli import main

if __name__ == "__main__":
    main(["bench", *sys.argv[1:]])
