"""Prints what TensorBoard's own reader finds in a folder of logs: run, tag, and each step with its value."""

import json
import sys

from tensorboard.backend.event_processing.event_multiplexer import EventMultiplexer

logs = EventMultiplexer().AddRunsFromDirectory(sys.argv[1]).Reload()
found = {
    run: {tag: [[event.step, event.value] for event in logs.Scalars(run, tag)] for tag in tags["scalars"]}
    for run, tags in logs.Runs().items()
}
print(json.dumps(found))
