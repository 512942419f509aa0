"""Times whole processes side by side. As a script it is the trigger: stopwatch.py JOB CHANGE PORT REQUEST"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

PATIENCE = 15  # Seconds, after which no further round starts.


def race(commands, rounds):
    """For each named command: its least seconds of waiting and of CPU, peak megabytes and exit status.

    Not the median: TCP often holds back the end of a `print` for 40 ms, which can double either side's time.
    """
    seconds, cpu = {name: [] for name in commands}, {name: [] for name in commands}
    results = {}
    for _ in range(rounds):
        for name, command in commands.items():
            started = time.perf_counter()
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds[name].append(time.perf_counter() - started)
            process.returncode = os.waitstatus_to_exitcode(status)
            megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
            cpu[name].append(usage.ru_utime + usage.ru_stime)
            least = {"seconds": min(seconds[name]), "cpu": min(cpu[name])}
            results[name] = least | {"mb": megabytes, "status": process.returncode}
        if sum(map(sum, seconds.values())) > PATIENCE:
            break
    return results


if __name__ == "__main__":
    job, change, port, request = Path(sys.argv[1]), *sys.argv[2:]
    plan = json.loads(job.read_text().replace("{change}", change).replace("{port}", port).replace("{request}", request))
    job.write_text(json.dumps(race(plan["commands"], plan["rounds"])))
