"""The reader of stat blocks, for every ruleset.

`cleaning` undoes what copying did. `labels` finds the labels and their values, with `rows` for labels that stand
together above their values, and `setting` tells scores from mentions in prose. `splitting` cuts the text into blocks,
with `titles` for their names. `scores` and `block` make a sheet of each, and `reader` runs it all.
"""
