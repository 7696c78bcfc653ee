"""Run by BORIS's own Python: opens a project as BORIS does, and has BORIS count and export its events."""

import json
import sys
from pathlib import Path

from boris import config, export_observation, project_functions

_, _, project, _ = project_functions.open_project_json(sys.argv[1])
found = {}
for name, observation in project["observations"].items():
    events = observation["events"]
    choices = {
        config.SELECTED_SUBJECTS: sorted({event[1] or config.NO_FOCAL_SUBJECT for event in events}),
        config.SELECTED_BEHAVIORS: sorted({event[2] for event in events}),
        "time": config.TIME_ARBITRARY_INTERVAL,
        config.START_TIME: -1000,
        config.END_TIME: 100_000,
    }
    ethogram, table = project["behaviors_conf"], Path(sys.argv[1]).with_name(f"{name}.tsv")
    export_observation.export_tabular_events(project, choices, name, observation, ethogram, str(table), "tsv")
    found[name] = {
        "paired": project_functions.check_state_events_obs(name, ethogram, observation)[0],
        "events": len(export_observation.export_aggregated_events(project, choices, name)[0]),
    }
print(json.dumps(found))
