"""The `arena` command: our commands and Django's own, with hyphens for underscores."""

import atexit
import gc
import io
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, load_command_class

from arena_lib import resources

USAGE = """\
usage: arena COMMAND [options]

  serve            run the site
  worker           take bots' and hosted models' turns (needs REDIS_URL)
  add-model        add a model for the site to play, or change one
  judges           name the models that judge games such as Debate
  prompt           print what a model is sent on its turn
  smoke            check that tournaments work, offline
  race, rank       compare a profile's contestants
  evaluate         score one model or agent against frozen opponents
  league           keep an all-play-all among this site's models up to date
  fork             play on from a move of an ended match
  compare          say whether two evaluations differ
  report           write a run's tables or figure
  rerun            play a run again from its log
  competition      create a competition, add teams, advance it and release it
  standings        work a competition's standings out again from its data set
  export           write results, transcripts, training examples or a data set
  verify           replay stored matches, and report any that differ
  rerate           work every rating out again from the results
  rate             fit Bradley-Terry ratings to a results file
  board            work a cited board out again from its data
  backup, restore  write all data to a file, or fill a new site from one
  createsuperuser  make an admin
  api-key          make an account's key for the API
  delete-account   erase an account, and keep its matches under a neutral name

`arena COMMAND --help` describes one. `arena help` lists Django's commands too."""

YOUNG_OBJECTS = 10_000
"""Allocations between garbage collections. Python's default of 700 slows start-up and moves."""


def main() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)  # Otherwise Python collects every module on its way out.
    resources.allow_many_files()  # Each socket, and each call to a model, takes one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "arena_site.settings"
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal may lack a prompt's characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    command, *options = sys.argv[1:] or ["--help"]
    if command in ("-h", "--help"):
        print(USAGE)
        return
    if command == "test":
        sys.exit("arena: the tests run in a checkout, with ./arena test")
    if command in ("rate", "board", "standings"):
        # These read only a file, so they skip the settings, the data folder and Django's set-up.
        del os.environ["DJANGO_SETTINGS_MODULE"]
        load_command_class("arena_site", command).run_from_argv(["arena", command, *options])
        return
    try:
        import arena_site.settings  # noqa: F401 (Django would bury a bad setting's message)
    except ImproperlyConfigured as error:
        sys.exit(f"arena: {error}")
    execute_from_command_line(["arena", command[:1] + command[1:].replace("-", "_"), *options])
