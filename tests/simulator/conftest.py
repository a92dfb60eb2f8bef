"""The report over all seeds: what was never reached and, with -v, how often each thing occurred."""

from collections import Counter

import pytest

# Some outcomes are too rare to wait for in a shorter run.
LONG_RUN_STEPS = 20_000


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    steps, _, tally = _totals(reporter) if reporter else (0, 0, {})
    if steps >= LONG_RUN_STEPS and not all(tally.values()):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter):
    steps, seconds, tally = _totals(terminalreporter)
    if not steps:
        return
    terminalreporter.section("simulator")
    for kind, count in sorted(tally.items()):
        if terminalreporter.verbosity > 0 or (steps >= LONG_RUN_STEPS and not count):
            terminalreporter.line(f"{count:7,}  {kind}", red=steps >= LONG_RUN_STEPS and not count)
    terminalreporter.line(
        f"{steps:,} steps, {steps / seconds:.0f} a second in each process, reached "
        f"{len(+tally)} of {len(tally)} kinds of action and outcome"
    )


def _totals(reporter):
    steps, seconds, tally = 0, 0, Counter()
    for report in reporter.stats.get("passed", []):
        if run := dict(report.user_properties).get("simulation"):
            steps, seconds = steps + run["steps"], seconds + report.duration
            tally.update(run.get("tally", {}))
    return steps, seconds, tally
