"""A simulation from the shell, with a progress bar if someone is watching."""

import sys
from collections.abc import Sequence

from affray.tui.reports.layout import bar
from affray.tui.workers import Job, Results, Simulation

_BAR = 20
_LINE = 79


def run_with_progress(
    plans: Sequence[Job[Results]], fights: int, jobs: int | None
) -> tuple[list[Results], bool]:
    """Simulate the plans. Return their results, and whether the GM cancelled early."""
    is_watched = sys.stderr.isatty()
    wanted = fights * len(plans)
    with Simulation(plans, fights, jobs) as simulation:
        try:
            for results in simulation.updates():
                if is_watched:
                    done = sum(one.fights for one in results)
                    drawn = bar(done / wanted, _BAR).ljust(_BAR, "·")
                    sys.stderr.write(f"\r{drawn} {done:,} of {wanted:,} fights; ctrl+c stops ")
                    sys.stderr.flush()
        except KeyboardInterrupt:
            return simulation.results, True
        finally:
            sys.stderr.write("\r" + " " * _LINE + "\r" if is_watched else "")
    return simulation.results, False
