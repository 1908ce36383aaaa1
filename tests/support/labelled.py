"""Firmware that is never run, whose labels name the places that a made-up capture samples."""

from support.capture import CALLS, Capture
from support.report import load
from support.symbols import Symbols


class Firmware:
    """`firmware.label` is the label's address."""

    def __init__(self, elf, folder):
        self.elf = elf
        self.symbols = Symbols(elf)
        self.path = folder / "made.capture"

    def __getattr__(self, label):
        return self.symbols[label].address

    def report(self, capture, *options):
        return load(self.elf, capture.write(self.path), *options)

    def events(self, *addresses, features=0, **sample):
        """The rows that take one event at each address. `sample` is for Capture.sample."""
        capture = Capture(features=features)
        for address in addresses:
            capture.sample(address, **sample)
        functions = self.report(capture).functions
        return {name: row.events for name, row in functions.items() if row.events}

    def arcs(self, *arcs):
        capture = Capture(features=CALLS)
        for arc in arcs:
            capture.arc(*arc)
        return self.report(capture).arcs()
