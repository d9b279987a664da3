"""Runs a job of templates/compile-time.yml, as far as the tests need.

Usage: gitlab_runner.py CONFIGURATION jobs   list the jobs that a pipeline gets, with their stages
       gitlab_runner.py CONFIGURATION JOB    run one in CI_PROJECT_DIR, and print its artifacts

CONFIGURATION includes the template, and the environment has GitLab's variables.
"""
import glob
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

TEMPLATE = Path(__file__).resolve().parents[2] / "templates/compile-time.yml"


def interpolate(value, inputs):
    if isinstance(value, dict):
        return {name: interpolate(item, inputs) for name, item in value.items()}
    if isinstance(value, list):
        return [interpolate(item, inputs) for item in value]
    if not isinstance(value, str):
        return value
    return re.sub(r"\$\[\[ inputs\.(\w+) \]\]", lambda m: inputs[m[1]], value)


def jobs_of(configuration):
    (include,) = yaml.safe_load(Path(configuration).read_text())["include"]
    assert TEMPLATE.match(include["file"])
    header, body = yaml.safe_load_all(TEMPLATE.read_text())
    specs = header["spec"]["inputs"]
    assert include["inputs"].keys() <= specs.keys()
    inputs = {name: spec["default"] for name, spec in specs.items() if "default" in spec}
    inputs.update(include["inputs"])
    body = interpolate(body, {name: value if isinstance(value, str) else json.dumps(value)
                              for name, value in inputs.items()})
    return {name: {**base, **job, "variables": {**base["variables"], **job.get("variables", {})}}
            for name, job in body.items() if not name.startswith(".")
            for base in [body[job["extends"]]]}


def is_chosen(job):
    for rule in job["rules"]:
        condition = rule["if"].replace("&&", "and").replace("||", "or").replace("null", "None")
        if eval(re.sub(r"\$(\w+)", lambda m: repr(os.environ.get(m[1])), condition)):
            return rule.get("when") != "never"
    return False


def run(name, job):
    os.chdir(os.environ["CI_PROJECT_DIR"])
    os.environ["CI_JOB_NAME_SLUG"] = name
    for variable, value in job["variables"].items():
        is_raw = isinstance(value, dict) and not value["expand"]
        os.environ[variable] = value["value"] if is_raw else os.path.expandvars(value)
    status = subprocess.call(["bash", "-eo", "pipefail", "-c", "\n".join(job["script"])],
                             stdout=sys.stderr)
    for pattern in job.get("artifacts", {}).get("paths", []):
        for path in glob.glob(os.path.expandvars(pattern)):
            print(path)
    return status


def main(configuration, name):
    chosen = {name: job for name, job in jobs_of(configuration).items() if is_chosen(job)}
    assert all(need in chosen for job in chosen.values() for need in job["needs"])
    if name != "jobs":
        return run(name, chosen[name])
    print(*(f"{name}:{job['stage']}" for name, job in chosen.items()))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
