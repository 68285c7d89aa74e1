# In AllowGroups, AllowAccounts and AllowQos, ALL means everyone only when it stands alone.
for partition in groups accounts qos alone; do t "sbatch -H -p $partition --wrap true"; done
t 'sbatch -H -p qos -q short --wrap true'
t 'sbatch -H -J list --wrap true'
t 'sinfo -h -p groups,accounts,qos,alone -o "%P %g"'
t 'scontrol -a show partition | grep -A1 -e =groups -e =accounts -e =qos -e =alone | grep Allow'
