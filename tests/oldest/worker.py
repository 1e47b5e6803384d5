"""Runs in an old environment: reads calls as JSON, and prints what each one gives."""

import json
import runpy
import sys

request = json.load(sys.stdin)
names = runpy.run_path(request["api"])
exec(request["setup"], names)


def outcome(call):
    try:
        pieces = eval(call, names)
    except Exception as error:
        return type(error).__name__
    return [names["np"].array(piece).tolist() for piece in pieces]


print(json.dumps([outcome(call) for call in request["calls"]]))
