"""Real TensorBoard on loopback."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.error
import urllib.parse
import urllib.request

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Board:
    def __init__(self, url):
        self.url = url

    def get(self, route, **query):
        with DIRECT.open(f"{self.url}data/plugin/{route}?{urllib.parse.urlencode(query)}", timeout=60) as response:
            return response.read()

    def json(self, route, **query):
        return json.loads(self.get(route, **query))

    def wait_for(self, is_loaded):
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline:
            with contextlib.suppress(urllib.error.HTTPError, KeyError):
                if is_loaded():
                    return
            time.sleep(0.5)
        raise TimeoutError("TensorBoard did not load the logs")


@contextlib.contextmanager
def serving(log_dir, load_fast, *options):
    """`load_fast` is "true" for the Rust loader and "false" for the Python one."""
    program = os.path.join(os.path.dirname(sys.executable), "tensorboard")
    command = [program, "--logdir", log_dir, "--host", "127.0.0.1", "--port", "0", "--load_fast", load_fast, *options]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        yield Board(next(m[0] for line in process.stderr if (m := re.search(r"http://127\.0\.0\.1:\d+/", line))))
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()
