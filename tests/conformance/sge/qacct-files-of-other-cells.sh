# qacct -f shows and adds up whatever a file holds, and passes over lines that are too short.
line='all.q:login01:grp:alice:older:77:acc:5:3900000000:3900000010:3900000070:100:137:60.7:1.5:2.5:3000.5:4:5:6:7:8:9:10:11.7:12:13:14:15:16:17'
line+=':physics:dept:smp:4:3:18.5:19.5:20.5:-l h_vmem=1G:21.5:NONE:22000000:0:0'
with() { echo "$line" | awk -F: -v OFS=: "{ $1; print }"; }
echo "$line" >one
t 'qacct -f one -j | sed "s/^/ /"'
t 'qacct -f - -o -g -q -h -P -D -pe -slots -A -ar <one'
t 'qacct -f one -j 77 -t 4'
t 'qacct -f nope'
t 'qacct -f /dev/null'
{ printf '# remark\n\n'; with '$4 = "bob"; $44 = 7; $45 = "3900000001"'; with NF=41; with 'NF=42; $2 = "far"'; with '$42 = "1.login01"'; } >several
t 'qacct -f several -j older | grep -E "^(owner|hostname|ar)"'
t 'qacct -f several -o'
t 'qacct -f several -m -h LOGIN01'
t 'qacct -f several -l h_vmem=1'
for code in {0..39}; do with "\$12 = $code"; done >failures
t 'qacct -f failures -j | grep ^failed'
