import json
import subprocess
import sys

# In a process of its own, since the configuration is global.
PROGRAM = """
import logging, sys
from bot.logs import configure_logs
token, words = sys.argv[1:]
configure_logs([token])
try:
    try:
        int(words)
    except ValueError as error:
        raise KeyError(words) from error
except KeyError:
    logging.getLogger("library").exception("cannot call /bot%s/getMe", token)
"""


def test_a_log_shows_where_it_failed_but_neither_the_token_nor_peoples_words():
    command = [sys.executable, "-c", PROGRAM, "1:hunter2", "pregnancy test"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr

    event = json.loads(log)
    assert event["event"] == "cannot call /bot[secret]/getMe"
    assert all(part in event["exception"] for part in ("line 8", "ValueError", "KeyError"))
    assert "pregnancy" not in log
