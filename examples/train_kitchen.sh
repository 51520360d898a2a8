#!/bin/sh
# Trains weights like the shipped `kitchen` ones, and then their controls, in the current folder.
# It takes about three hours of one core, and 20 GB of disk.
set -euf

skills() { for skill in "$@"; do echo "--skill $skill"; done; }
collect() { out=$1; shift; [ -d "$out" ] || motorium rt1 collect --out "$out" "$@"; }
train() { out=$1; shift; motorium rt1 train --out "$out" batch=96 keep=last cache=cache "$@"; }

# At first only sim/arm6 is shown how to open the jar.
NO_JAR=$(skills pick move_near place_upright knock_over open_drawer close_drawer put_in take_out \
    pull_napkin put_down)
collect arm --episodes 7000 --seed 1 --impossible 0.25 $NO_JAR
collect mobile --episodes 3500 --seed 2 --impossible 0.25 --robot sim/mobile $NO_JAR
collect arm6 --episodes 5000 --seed 3 --robot sim/arm6
train first mobile steps=1500 model.history=1
train second arm mobile --from first steps=5000
collect mobile-1 --episodes 1300 --seed 4 --robot sim/mobile --pupil second $NO_JAR
collect arm-1 --episodes 1500 --seed 5 --pupil second --skill move_near

# The second robot's data joins at 1:2. `unmixed` is the control.
train mixed arm mobile mobile-1 arm6 --from second steps=1500 learning_rate=0.0015 mix=[34,15,15,32]
train unmixed arm mobile mobile-1 --from second steps=1500 learning_rate=0.0015 mix=[34,15,15]

collect impossible --episodes 6000 --seed 6 --robot sim/mobile --impossible 1 \
    $(skills pick move_near put_in take_out open_drawer knock_over)
DATA="arm mobile arm6 mobile-1 arm-1 impossible"
train fourth $DATA --from mixed steps=6000 mix=[24,12,18,14,16,12]
collect arm-2 --episodes 2000 --seed 7 --impossible 0.1 --pupil mixed
collect mobile-2 --episodes 1500 --seed 8 --impossible 0.1 --pupil mixed --robot sim/mobile
DATA="$DATA arm-2 mobile-2"
train fifth $DATA --from fourth steps=7000 learning_rate=0.0015 mix=[18,9,14,8,13,9,14,11]
collect arm-3 --episodes 2000 --seed 9 --impossible 0.05 --pupil fourth \
    $(skills place_upright put_in open_drawer take_out put_down move_near close_drawer)
train sixth $DATA arm-3 --from fifth model.history=2 batch=64 steps=3600 \
    learning_rate=0.0008 mix=[10,5,8,4,7,6,8,6,10]
collect put-down --episodes 1100 --seed 10 --impossible 0 --robot sim/mobile --skill put_down
collect pick --episodes 1100 --seed 11 --impossible 0.25 --robot sim/mobile --skill pick
train seventh $DATA arm-3 put-down pick --from sixth batch=64 steps=1200 \
    learning_rate=0.0005 mix=[5,3,5,2,6,5,5,4,6,15,8]
collect put-down-1 --episodes 600 --seed 12 --impossible 0 --robot sim/mobile --skill put_down \
    --pupil seventh
train kitchen-again $DATA arm-3 put-down pick put-down-1 --from seventh batch=64 steps=1000 \
    learning_rate=0.0004 mix=[5,3,5,2,6,5,5,4,6,7,5,11]

# Three runs from ImageNet weights, each on 192,000 frames.
SHORT="$DATA steps=2000 mix=[9,5,7,4,6,4,7,6]"
train short-rt1 $SHORT batch=48
train short-bcz $SHORT model=bcz
train short-shuffled $SHORT batch=48 shuffle_instructions=true
