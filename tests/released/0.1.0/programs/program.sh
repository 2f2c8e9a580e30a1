#!/bin/sh
# Written against release 0.1.0. It must keep working unchanged. It runs in an empty folder, with `carom` on the path.
set -eu

# Each argument is a Python condition on the JSON `r` that comes in.
expect() {
  python3 -c '
import json, math, sys
r = json.load(sys.stdin)
def near(a, b): return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-9)
for condition in sys.argv[1:]: assert eval(condition), condition' "$@"
}

carom --version | grep -q '^carom '
carom laws | grep -q cascade
carom examples cradle > cradle.json
printf 'name,x,y,vx,radius\na,0,0,3,0.5\nb,1,0,0,0.5\nc,2,0,0,0.5\n' > row.csv

carom resolve row.csv --json --trace --touch 1e-6 --output row.svg | expect 'r["version"] == 1' 'r["law"] == "cascade"' \
  'r["collisions"] == len(r["trace"]) == 2' 'near(r["bodies"][2]["velocity"][0], 3)' 'r["contacts"][0]["bodies"] == ["a", "b"]' \
  'near(r["contacts"][0]["impulse"], 3)' 'near(r["energy"]["after"], 4.5)' 'near(r["momentum"]["after"][0], 3)' \
  'near(r["angular_momentum"]["after"], 0)' 'near(r["residual"], 0)' 'r["notes"] == []'
carom resolve - --law simultaneous --exact --json < row.csv | expect 'r["bodies"][0]["velocity"] == ["-1", "0"]'
carom resolve row.csv --law serial --seed 2 --order listed --separate-joints --no-last-pass --restitution 1 --friction 0.1 --json |
  expect 'near(r["bodies"][2]["velocity"][0], 3)'
carom compare cradle.json --json | expect 'len(r["laws"]) >= 9' 'r["all_orders"]' '"order_sensitivity" in r'

carom run row.csv --until 1 --every 0.5 --accuracy 1e-9 -o frames.csv -o frames.xyz -o state.json --events events.csv \
  --checkpoint row.checkpoint --checkpoint-every 60 > /dev/null
head -n 1 events.csv | grep -q '^time,a,b,x,y,nx,ny,impulse'
for saved in state.json frames.csv frames.xyz row.checkpoint; do
  carom run $saved --until 2 --json | expect 'r["time"] == 2' 'near(r["bodies"][2]["position"][0], 8)'
done

carom run gas --warmup 1 --until 3 --measure series --sample-every 0.5 --summary --json |
  expect '"bodies" not in r' 'r["cpu_seconds"] >= 0' 'r["pressure"] > 0'
test -s series/pair_correlation.csv
carom run gas --collisions 100 --summary --json | expect 'r["collisions"] == 100'
carom lyapunov gas --until 2 --json | expect 'r["exponent"] > 0'
test "$(carom random --seed 3 --bytes 16 | wc -c)" -eq 16

status=0
carom resolve no-such-scene 2> message.txt || status=$?
test $status -eq 2 && test -s message.txt
