"""Runs a job of a GitHub workflow, with the steps of action.yml, as far as the tests need.

Usage: github_runner.py WORKFLOW JOB

The environment has GitHub's variables, and STORE names the directory that stands in for its caches
and artifacts. TOKEN is the job's token. The workspace is checked out already. Each action that
runs is logged in STORE/used. The exit status is 1 if the job failed, and 3 if it was skipped.
"""
import glob
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

TOP = Path(__file__).resolve().parents[2]
STORE = Path(os.environ["STORE"])
TOKEN = os.environ.pop("TOKEN")
WORDS = {"&&": " and ", "||": " or ", "always()": "True", "endsWith": "str.endswith"}


def evaluate(expression, contexts):
    def translate(match):
        if match[0] in WORDS or match[0].startswith("'"):
            return WORDS.get(match[0], match[0])
        value = contexts
        for name in match[0].split("."):
            value = (value or {}).get(name, "")
        return repr(value)
    return eval(re.sub(r"'[^']*'|&&|\|\||always\(\)|[a-z][\w.-]*", translate, expression.strip()))


def expand(value, contexts):
    if isinstance(value, dict):
        return {name: expand(item, contexts) for name, item in value.items()}
    if isinstance(value, bool):
        return json.dumps(value)
    return re.sub(r"\$\{\{(.*?)\}\}", lambda m: expand_result(evaluate(m[1], contexts)), value)


def expand_result(result):
    return result if isinstance(result, str) else json.dumps(result)


def copy_out(source, destination):
    if source.is_dir():
        shutil.copytree(source, destination, symlinks=True, dirs_exist_ok=True)
    return source.is_dir()


def use(action, given):
    """Gives the outputs of one of GitHub's own actions, or None if it fails."""
    with open(STORE / "used", "a") as log:
        print(action, file=log)
    if action == "actions/cache/restore@v4":
        is_hit = copy_out(STORE / given["key"], given["path"])
        return {"cache-hit": json.dumps(is_hit)}
    if action == "actions/cache/save@v4":
        return {} if copy_out(Path(given["path"]), STORE / given["key"]) else None
    if action == "actions/checkout@v4":
        return {}
    if os.environ["GITHUB_SERVER_URL"] != "https://github.com":
        return None
    artifact = STORE / given.get("run-id", os.environ["GITHUB_RUN_ID"]) / given["name"]
    if action == "actions/download-artifact@v4":
        return {} if given["github-token"] and copy_out(artifact, given["path"]) else None
    assert action == "actions/upload-artifact@v4"
    artifact.mkdir(parents=True, exist_ok=given["overwrite"] == "true")
    for path in (path for pattern in given["path"].splitlines() for path in glob.glob(pattern)):
        shutil.copy(path, artifact)
    return {}


def run_script(step, contexts):
    assert "${{" not in step["run"], "an expression in a script is not data"
    with tempfile.NamedTemporaryFile("r") as outputs, tempfile.NamedTemporaryFile("r") as path:
        variables = dict(os.environ, **contexts["env"], **expand(step.get("env", {}), contexts),
                         GITHUB_ACTION_PATH=str(TOP), GITHUB_OUTPUT=outputs.name,
                         GITHUB_PATH=path.name)
        directory = Path(os.environ["GITHUB_WORKSPACE"],
                         expand(step.get("working-directory", "."), contexts))
        status = subprocess.call([step["shell"], "-eo", "pipefail", "-c", step["run"]],
                                 env=variables, cwd=directory)
        os.environ["PATH"] = ":".join([*path.read().splitlines(), os.environ["PATH"]])
        return not status, dict(line.split("=", 1) for line in outputs.read().splitlines())


def run_action(given, contexts):
    action = yaml.safe_load((TOP / "action.yml").read_text())
    assert given.keys() <= action["inputs"].keys()
    defaults = {name: spec.get("default", "") for name, spec in action["inputs"].items()}
    inputs = dict(expand(defaults, contexts), **given)
    return run_steps(action["runs"]["steps"], dict(contexts, inputs=inputs))


def run_step(step, contexts):
    if "run" in step:
        return run_script(step, contexts)
    given = expand(step.get("with", {}), contexts)
    if step["uses"] == "OWNER/compiler-stats@COMMIT":
        return run_action(given, contexts), {}
    outputs = use(step["uses"], given)
    return outputs is not None, outputs


def run_steps(steps, contexts):
    contexts = dict(contexts, steps={})
    is_sound = True
    for step in steps:
        condition = step.get("if", "'yes'")
        if (is_sound or "always()" in condition) and evaluate(condition, contexts):
            has_passed, outputs = run_step(step, contexts)
            contexts["steps"][step.get("id")] = {"outputs": outputs}
            is_sound &= has_passed or step.get("continue-on-error", False)
    return is_sound


def main(path, name):
    workflow = yaml.safe_load(Path(path).read_text())
    job = workflow["jobs"][name]
    github = {key.removeprefix("GITHUB_").lower(): value for key, value in os.environ.items()}
    github.update(token=TOKEN, event=json.loads(Path(github["event_path"]).read_text()))
    contexts = {"github": github, "env": workflow.get("env", {})}
    if not evaluate(job.get("if", "'yes'"), contexts):
        return 3
    return 0 if run_steps(job["steps"], contexts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
