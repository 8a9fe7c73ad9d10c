#!/usr/bin/env python3
"""Writes to standard output a state that applying a plan might leave: make_estate_state.py PLAN > state.json

Each id is the resource's address, and every other unknown attribute is null.
"""

import json
import sys
from pathlib import Path
from typing import Any


def apply(module: dict[str, Any], unknowns: dict[str, dict[str, Any]]) -> None:
    for resource in module.get("resources", []):
        address = resource["address"]
        nulls = {name: None for name, mask in unknowns[address].items() if mask is True}
        resource["values"] = resource.get("values", {}) | nulls | {"id": address}
    for child in module.get("child_modules", []):
        apply(child, unknowns)


def main() -> None:
    plan = json.loads(Path(sys.argv[1]).read_text())
    unknowns = {entry["address"]: entry["change"]["after_unknown"] for entry in plan["resource_changes"]}
    apply(plan["planned_values"]["root_module"], unknowns)
    state = {"format_version": "1.0", "terraform_version": plan["terraform_version"], "values": plan["planned_values"]}
    sys.stdout.write(json.dumps(state, separators=(",", ":")))


if __name__ == "__main__":
    main()
