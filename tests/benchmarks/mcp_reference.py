"""Starts the reference MCP memory server, for the scripts that compare ours with it.

Install it anywhere with `npm install @modelcontextprotocol/server-memory`, and pass that folder.
"""

import argparse
from pathlib import Path

from tests.mcp.wire import Wire


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("npm_folder", type=Path, help="the folder that holds node_modules")
    return parser


def reference_server(npm_folder, memory_file):
    script = npm_folder / "node_modules/@modelcontextprotocol/server-memory/dist/index.js"
    return Wire(["node", str(script)], MEMORY_FILE_PATH=str(memory_file))
