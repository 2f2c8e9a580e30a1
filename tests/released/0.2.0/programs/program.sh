#!/bin/sh
# Written against release 0.2.0, with what was new in it. It must keep working unchanged.
# It runs in an empty folder, with `carom` on the path.
set -eu

holds() { python3 -c "import json, sys; r = json.load(sys.stdin); assert $1, r"; }

carom outcomes one-hits-two-side-by-side --json | holds '[o["share"] for o in r["outcomes"]] == [0.5, 0.5]'
carom resolve one-hits-two-side-by-side --gaps 0.3,0.7,0.5 --json | holds 'abs(r["bodies"][0]["velocity"][0] + 1 / 8) < 1e-9'
carom resolve one-hits-one --derivative --json | holds 'r["derivative"]["smooth"]'
carom run head-on --exact --until 10/3 --output there.json > /dev/null
carom run there.json --exact --reverse --until 20/3 --json | holds 'r["bodies"][0]["velocity"] == ["-2", "0"]'
carom run pile --until 0.1 --threads 2 --no-stepping --output frames.dump --summary --json | holds 'r["contact_count"] == 0'
echo '{"gas": {"count": 50, "packing": 0.3}, "growth_rate": 0.01, "thermostat": {"rate": 0.1}}' |
  carom run - --until-pressure 5 --summary --json | holds 'r["packing"] > 0.4'
