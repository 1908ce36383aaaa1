"""Messages of the kinds that QEMU's monitor sends, and a list of machines."""

import json
import sys
from pathlib import Path

GREETING = {"QMP": {"version": {"qemu": {"major": 7}}, "capabilities": []}}
CPUS = {"return": [{"cpu-index": 0, "qom-path": "/machine/armv7m/cpu"}]}
RESET = {"event": "SHUTDOWN", "data": {"guest": True, "reason": "guest-reset"}}
REFUSAL = {"error": {"class": "GenericError", "desc": "no such device"}}

TALKS = [
    [GREETING, CPUS, {"return": "cortex-m3-arm-cpu"}, {"return": {}}, RESET],
    [CPUS, REFUSAL],
    [{"return": []}, {"event": "SHUTDOWN"}],
]
TEXTS = ["".join(json.dumps(message) + "\r\n" for message in talk) for talk in TALKS]
TEXTS.append("Supported machines are:\nmicrobit    BBC micro:bit\nnone        empty machine\n")

for number, text in enumerate(TEXTS):
    (Path(sys.argv[1]) / f"text-{number}").write_text(text)
