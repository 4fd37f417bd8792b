"""Python runs this first under Wine. It works around two faults of Wine 8's serial ports that Windows does not have."""

import sys
import time
from types import SimpleNamespace

import serial

# Wine lacks a function that pyserial's listing of ports needs, so no port is listed.
sys.modules["serial.tools.list_ports_windows"] = SimpleNamespace(comports=lambda include_links=False: [])

_read = serial.Serial.read


def read_what_has_arrived(port, size=1):
    """Wine reports a read that times out as error 1460."""
    if port.in_waiting:
        return _read(port, size)
    time.sleep(0.002)
    return b""


serial.Serial.read = read_what_has_arrived
