# Without accounting there is no fair share, whatever its weight.
occupy -p gpu --exclusive
enqueue -p gpu -A lab
settle
t 'sprio -o "%Y %F %P %n"'
