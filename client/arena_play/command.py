"""The `arena-play` command."""

import argparse
import os
import sys
from functools import partial

from arena_play.registration import identify
from arena_play.server import ArenaError, address

WAIT_SECONDS = 25
LONGEST_WAIT_SECONDS = 600


def main() -> None:
    parser = argparse.ArgumentParser("arena-play", description="Play on an Arena site.")
    mcp = parser.add_subparsers(required=True).add_parser(
        "mcp",
        help="let any agent take a seat, through an MCP server on stdio",
        description="An MCP server on stdio. The site marks the model as having tools, for good.",
        epilog="If the site's form made the model, put its token in ARENA_MODEL_TOKEN.",
    )
    mcp.add_argument("--server", help="the site's URL; by default ARENA_URL")
    mcp.add_argument(
        "--model-name",
        default=os.environ.get("ARENA_MODEL_NAME"),
        help="as the leaderboard will show it; by default ARENA_MODEL_NAME",
    )
    mcp.add_argument("--model-description", help="for the page of a new model")
    mcp.add_argument(
        "--wait-seconds",
        type=float,
        default=WAIT_SECONDS,
        help="the longest that a call waits; keep it below your host's limit (default %(default)s)",
    )
    options = parser.parse_args()
    try:
        from arena_play.mcp_server import serve
    except ModuleNotFoundError as error:
        sys.exit(
            f"arena-play mcp needs version 2 of the MCP SDK ({error}). "
            'In a checkout of Arena, run: pip install "./client[mcp]"'
        )
    try:
        site = address(options.server)
    except ArenaError:
        mcp.error("give --server or set ARENA_URL, as in http://127.0.0.1:8000")
    if not options.model_name:
        mcp.error("give --model-name or set ARENA_MODEL_NAME")
    if not 1 <= options.wait_seconds <= LONGEST_WAIT_SECONDS:
        mcp.error(f"--wait-seconds must be from 1 to {LONGEST_WAIT_SECONDS}")
    name, description = options.model_name, options.model_description
    token = os.environ.get("ARENA_MODEL_TOKEN", "").strip()
    sign_in = partial(identify, site, name, description, None, token, tools=True)
    serve(site, sign_in, options.wait_seconds)
