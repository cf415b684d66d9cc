"""A live process of a device's app. It answers each line with lines and an empty one, and ends with its input."""

import os
import select
import subprocess
import time

# Options from the host's environment would change what the app prints and holds.
HOST_OPTIONS = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "NODE_OPTIONS")


class Process:
    def __init__(self, name, command, folder):
        env = {key: value for key, value in os.environ.items() if key not in HOST_OPTIONS}
        self.child = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.name, self.pid, self.trim_level = name, self.child.pid, 0

    def ask(self, *words):
        os.write(self.child.stdin.fileno(), "\t".join(map(str, words)).encode() + b"\n")
        answer, deadline = b"\n", time.monotonic() + 60
        while not answer.endswith(b"\n\n"):
            ready = select.select([self.child.stdout], [], [], max(0, deadline - time.monotonic()))[0]
            if not (more := ready and os.read(self.child.stdout.fileno(), 65536)):
                self.child.kill()
                self.child.wait(30)
                raise BrokenPipeError(32, f"{self.name} did not answer")
            answer += more
        return answer.decode().split("\n")[1:-2]

    def end(self):
        self.child.kill()
        self.child.communicate(timeout=30)
