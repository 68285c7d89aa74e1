BEGIN TRANSACTION;
CREATE TABLE cluster(key INTEGER PRIMARY KEY,value);
INSERT INTO "cluster" VALUES(1,'uuid=36:b12b057b-1776-4e61-b11f-4c95cb89378c;created=1893456000;clock={origin=1893456060000;real_origin=1798236617849;};simulate=1;site_version=1;time=1893456060000;next_id=100004;next_event=1893456600000;next_pass=9223372036854775807;next_purge=9223372036854775807;');
INSERT INTO "cluster" VALUES(2,'MockDialect=sge
MockSummary="The one-host Grid Engine cell of the conformance cases"
ClusterName=ref
MockLoginHost=login01
FirstJobId=100001
MaxArraySize=75000
MockName=reference-sge
NodeName=login01 CPUs=16 Sockets=1 CoresPerSocket=16 RealMemory=24576 Resources=h_vmem=64G
QOS=normal Id=1 Description="Normal QOS default"
User=root DefaultAccount=root AdminLevel=Administrator
Account=root Id=1 Description="default root account" Organization=root QOS=normal
Account=root User=root Id=2
Resource=h_vmem Consumable=YES Default=1G
Resource=gpu Shortcut=gpu Relation=<= Requestable=FORCED Consumable=YES
Project=physics
ParallelEnv=smp
ParallelEnv=mpi allocation_rule=$fill_up
Queue=all.q Hosts=login01 Slots=8 seq_no=10 h_rt=691200 Notify=2 ParallelEnvs=smp,mpi
Queue=short.q Hosts=login01 Slots=4 seq_no=20 h_rt=3600 Notify=2 ParallelEnvs=smp
Queue=gpu.q Hosts=login01 Slots=2 seq_no=30 h_rt=691200 Notify=2 ParallelEnvs=smp Resources=gpu=2
Quota=per_user Description="Slots and memory per user in all.q" Users={*} Queues=all.q Limit=slots=6,h_vmem=24G
');
CREATE TABLE fault(key INTEGER PRIMARY KEY,value);
CREATE TABLE job(key INTEGER PRIMARY KEY,id,array_id,task,superseded,ended,due,lane,rank,reason,blocker,user,name,request,progress,succeeded);
INSERT INTO "job" VALUES(1,100001,NULL,-1,0,9223372036854775807,1893456600000,1,0,0,'','alice','first','user=5:alice;name=5:first;partitions=[5:all.q,];min_slots=6;max_slots=6;slot_counts=[{first=6;last=6;step=1;},];parallel_env=3:smp;resources=[{name=4:h_rt;value=3:600;},];time_limit=600;simulation={enabled=1;duration=9223372036854775807;};mail_user=13:alice@login01;work_dir=11:/home/alice;submit_dir=1:/;command=4:true;submit_argv=[4:qsub,2:-N,5:first,2:-q,5:all.q,3:-pe,3:smp,1:6,2:-l,8:h_rt=600,2:-b,1:y,4:true,];umask=18;details=194:submitter={home=11:/home/alice;path=8:/usr/bin;tz=3:UTC;host=7:login01;};binary=1;mail_list=[{user=5:alice;host=7:login01;},];slot_ranges=[{first=6;last=6;step=1;},];variables=[{name=4:TERM;},];;','wanted={cpus=6;memory=6144;nodes=1;billing=6;other=[{name=6:h_vmem;count=6442450944;},];};wanted_charge=4618441417868443648;state=1;submit_time=1893456000;eligible_time=1893456000;start_time=1893456000;priority=1;time_limit=600;allocation={partition=5:all.q;node_names=7:login01;parallel_env=3:smp;shares=[{cpus=6;tasks=6;memory=6144;other=[{name=6:h_vmem;count=6442450944;},];queue=5:all.q;},];tres={cpus=6;memory=6144;nodes=1;billing=6;other=[{name=6:h_vmem;count=6442450944;},];};charge_per_hour=4618441417868443648;};',0);
INSERT INTO "job" VALUES(2,100002,100002,-1,0,9223372036854775807,NULL,4163915994074722285,0,12,'last_obstacle=12;limit={owner=2;owner_name=10:per_user/1;limit={scope=2;measure=1;resource_name=5:slots;bound=6;};used=6;asked=1;};','alice','tasks','user=5:alice;name=5:tasks;partitions=[5:all.q,];min_slots=1;max_slots=1;resources=[{name=4:h_rt;value=2:60;},];time_limit=60;array=[{first=1;last=3;step=1;},];simulation={enabled=1;duration=9223372036854775807;};mail_user=13:alice@login01;work_dir=11:/home/alice;submit_dir=1:/;command=4:true;submit_argv=[4:qsub,2:-N,5:tasks,2:-q,5:all.q,2:-t,3:1-3,2:-l,7:h_rt=60,2:-b,1:y,4:true,];umask=18;details=190:submitter={home=11:/home/alice;path=8:/usr/bin;tz=3:UTC;host=7:login01;};binary=1;mail_list=[{user=5:alice;host=7:login01;},];task_range={first=1;last=3;step=1;};variables=[{name=4:TERM;},];;','tasks=[{first=1;last=3;step=1;},];wanted={cpus=1;memory=1024;nodes=1;billing=1;other=[{name=6:h_vmem;count=1073741824;},];};wanted_charge=4607182418800017408;submit_time=1893456000;eligible_time=1893456000;',0);
INSERT INTO "job" VALUES(3,100003,NULL,-1,0,9223372036854775807,NULL,NULL,0,9,'last_obstacle=9;','alice','after','user=5:alice;name=5:after;min_slots=1;max_slots=1;resources=[{name=4:h_rt;value=2:60;},];time_limit=60;dependencies=[{kind=1;id=100001;task=-1;},];simulation={enabled=1;duration=9223372036854775807;};mail_user=13:alice@login01;work_dir=11:/home/alice;submit_dir=1:/;command=4:true;submit_argv=[4:qsub,2:-N,5:after,9:-hold_jid,5:first,2:-l,7:h_rt=60,2:-b,1:y,4:true,];umask=18;details=175:submitter={home=11:/home/alice;path=8:/usr/bin;tz=3:UTC;host=7:login01;};binary=1;mail_list=[{user=5:alice;host=7:login01;},];hold_jids=[5:first,];variables=[{name=4:TERM;},];;','wanted={cpus=1;memory=1024;nodes=1;billing=1;other=[{name=6:h_vmem;count=1073741824;},];};wanted_charge=4607182418800017408;submit_time=1893456000;',0);
CREATE TABLE payload(family INTEGER PRIMARY KEY,expires,script,environment);
CREATE TABLE signal(key INTEGER PRIMARY KEY,value);
CREATE TABLE step(job,attempt,number,value,PRIMARY KEY(job,attempt,number))WITHOUT ROWID;
CREATE TABLE tally(key INTEGER PRIMARY KEY,value);
INSERT INTO "tally" VALUES(-666456122307037682,'user=5:alice;account=0:;qos=0:;partition=0:;active_jobs=1;queued={seconds=4633641066610819072;cpu_seconds=4633641066610819072;memory_seconds=4678677062884524032;node_seconds=4633641066610819072;billing_seconds=4633641066610819072;charge=4580461061010952465;};');
INSERT INTO "tally" VALUES(6719081134152468044,'user=5:alice;account=0:;qos=0:;partition=5:all.q;active_jobs=4;queued={seconds=4640537203540230144;cpu_seconds=4640537203540230144;memory_seconds=4685573199813935104;node_seconds=4640537203540230144;billing_seconds=4640537203540230144;charge=4587366580439587226;};');
CREATE TABLE wait(topic,job,PRIMARY KEY(topic,job))WITHOUT ROWID;
INSERT INTO "wait" VALUES(800009,3);
CREATE INDEX job_id ON job(id);
CREATE INDEX job_array ON job(array_id,ended,task)WHERE array_id NOTNULL;
CREATE INDEX job_ended ON job(ended);
CREATE INDEX job_due ON job(due)WHERE due NOTNULL;
CREATE INDEX job_lane ON job(lane,rank DESC,id)WHERE lane NOTNULL;
CREATE INDEX payload_expiry ON payload(expires)WHERE expires NOTNULL;
COMMIT;
PRAGMA user_version=1;
