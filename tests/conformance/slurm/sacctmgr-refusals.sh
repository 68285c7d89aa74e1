# What sacctmgr says about unknown words, bad values, missing things and missing rights.
A() { as slurm sacctmgr -i "$@"; }
while read -r line; do t "$line"; done <<'LINES'
A add qos
A add qos q3 Foo=1
A add qos q3 MaxWall=abc
A add qos q3 MaxTRES=gres/foo=1
A add qos q3 MaxTRES=cpu
A add qos q3 Flags=foo
A modify qos nosuch set MaxJobs=1
A modify qos short
A delete qos nosuch
A delete qos
A add account
A add account a5 parent=nosuch
A add account a5 cluster=nosuch
A add account a5 foo=1
A add user
A add user carol
A add user carol account=nosuch
A modify account nosuch set MaxJobs=1
A modify account nosuch set Description=x
A modify account chem where foo=1 set maxjobs=1
A modify account chem set RawUsage=3
A modify account nosuch set RawUsage=0
A modify account chem set RawUsage=0
A modify user bob set RawUsage=0
A modify user bob where account=chem set RawUsage=0
A modify account chem set parent=chem
A modify account chem set DefaultQOS=short
A modify account chem set DefaultQOS=nosuch
A modify assoc where user=bob set MaxJobs=1
A delete account root
A delete user nosuch
A delete user bob account=physics
A add cluster ref
A -r add qos q3
sacctmgr -i add account zz
sacctmgr -i delete account chem
sacctmgr -i modify account chem set maxjobs=1
sacctmgr foo
sacctmgr show
sacctmgr add foo
sacctmgr show user foo=1
sacctmgr show assoc foo
sacctmgr --foo
echo n | as slurm sacctmgr add qos zz
echo n | as slurm sacctmgr modify qos set priority=1
LINES
submit --hold -A small --wrap true
eventually "sacct -nj $job | grep -q ."
t 'A delete user alice account=small'
