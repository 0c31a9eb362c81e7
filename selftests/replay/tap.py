# SPDX-License-Identifier: GPL-2.0
"""TAP for tests that each make many comparisons."""

SHOWN_FAULTS = 5


class Tap:
    def __init__(self) -> None:
        self.tests = 0
        self.failed = False

    def test(self, name: str, verdicts: list[str | None]) -> None:
        """Each verdict is a fault or None, and there must be some."""
        faults = [verdict for verdict in verdicts if verdict]
        passed = verdicts and not faults
        self.tests += 1
        self.failed |= not passed
        for fault in faults[:SHOWN_FAULTS]:
            print(f"# {fault}")
        print(f"{'ok' if passed else 'not ok'} {self.tests} {name}: "
              f"{len(verdicts) - len(faults)} of {len(verdicts)}")

    def end(self) -> int:
        """Returns the exit status."""
        print(f"1..{self.tests}")
        return int(self.failed)
