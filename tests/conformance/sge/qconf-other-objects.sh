# The rest of the show options, and objects that the cell lacks.
for options in -sconf -ssconf '-sconf login01' -sconfl '-se global' '-se login01 | head -n 3' '-se none' -sh -ss -sss -sm -so -sul '-su arusers,defaultdepartment' \
  '-su none' '-suser none' '-sprj physics' '-sprj none' -shgrpl '-shgrp @none' -scall '-scal none' -sckptl '-sckpt none' -sstree -sst -secl -sds \
  '-srqs none' '-srqs per_user' -sq '-sq all.q@login01' '-sq "a*,g*" | grep qname' '-sq all.q@none' '-sobjl queue slots 4' '-sql -spl' '-sql word'; do
  t "qconf $options"
done
