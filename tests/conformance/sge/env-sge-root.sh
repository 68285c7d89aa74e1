# Scripts and launchers find the commands, the architecture and the cell's settings under $SGE_ROOT.
cat >job.sh <<'SCRIPT'
#!/bin/sh
root=$SGE_ROOT
[ "$("$root/util/arch")" = "$ARC" ] && echo same architecture
"$root/bin/$ARC/qconf" -sql
unset SGE_ROOT SGE_CELL SGE_ARCH
. "$root/default/common/settings.sh"
[ "$SGE_ROOT" = "$root" ] && sh -c 'echo $SGE_CELL $SGE_ARCH'
SCRIPT
t 'qsub -sync y -cwd -j y -o out job.sh'
t 'cat out'
