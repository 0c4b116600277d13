"""The Python side of `bench/run calls`. A request is one statement, and the reply is its time and no rows."""

import sys
import time

import winnow

names = {"winnow": winnow}
for line in sys.stdin:
    statement = compile(line, "<request>", "exec")
    start = time.perf_counter_ns()
    exec(statement, names)
    print(time.perf_counter_ns() - start, 0, sep="\n", flush=True)
