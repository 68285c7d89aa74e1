BEGIN TRANSACTION;
CREATE TABLE cluster(key INTEGER PRIMARY KEY,value);
INSERT INTO "cluster" VALUES(1,'uuid=36:aa63cd58-705a-40ab-af57-270384c1f7a7;created=1893456000;clock={origin=1893549000000;real_origin=1798622365034;};simulate=1;site_version=8092904177875525277;time=1893549000000;next_id=5;next_event=1893551400000;next_pass=9223372036854775807;next_purge=9223372036854775807;');
INSERT INTO "cluster" VALUES(2,'SelectType=select/cons_tres
AccountingStorageEnforce=associations,limits,qos,safe
AccountingStorageTRES=gres/gpu,gres/gpu:v100
GresTypes=gpu
PriorityDecayHalfLife=1-0
MockName=s
NodeName=n1 CPUs=8 Sockets=8 RealMemory=8000 Gres=gpu:v100:2
PartitionName=main Nodes=n1 Default=YES
QOS=normal Id=1 Description="Normal QOS default"
QOS=dear Id=2 UsageFactor=2
User=alice DefaultAccount=lab
User=bob DefaultAccount=lab
User=root DefaultAccount=root AdminLevel=Administrator
Account=root Id=1 Description="default root account" Organization=root QOS=normal
Account=root User=root Id=2
Account=lab Id=3 Parent=root Description=lab Organization=lab QOS=normal,dear
Account=lab User=alice Id=4
Account=lab User=bob Id=5
');
CREATE TABLE fault(key INTEGER PRIMARY KEY,value);
CREATE TABLE job(key INTEGER PRIMARY KEY,id,array_id,task,superseded,ended,due,lane,rank,reason,blocker,user,name,request,progress,succeeded);
INSERT INTO "job" VALUES(1,1,NULL,-1,0,1893459000,NULL,NULL,1,0,'','bob','wrap','user=3:bob;name=4:wrap;account=3:lab;qos=6:normal;partitions=[4:main,];memory_basis=1;gres=[{name=3:gpu;count=1;},];time_limit=3000;simulation={enabled=1;duration=9223372036854775807;};work_dir=4:/tmp;submit_dir=12:/scratch/lab;submit_argv=[6:sbatch,2:-Q,2:-D,4:/tmp,2:-t,2:50,12:--gres=gpu:1,6:--wrap,4:true,];umask=18;details=89:submit_host=7:login01;tres_per_node=10:gres/gpu:1;submit_session=6847;time_limit_given=1;;','wanted={cpus=1;memory=8000;nodes=1;billing=1;gpus=1;};wanted_charge=4607182418800017408;trial_nodes=1;state=3;submit_time=1893456000;eligible_time=1893456000;start_time=1893456000;end_time=1893459000;priority=1;time_limit=3000;allocation={partition=4:main;node_names=2:n1;shares=[{cpus=1;tasks=1;memory=8000;gpu_mask=1;},];tres={cpus=1;memory=8000;nodes=1;billing=1;gpus=1;other=[{name=13:gres/gpu:v100;count=1;},];};charge_per_hour=4607182418800017408;};',1);
INSERT INTO "job" VALUES(2,2,NULL,-1,0,1893460200,NULL,NULL,1,0,'','bob','wrap','user=3:bob;name=4:wrap;account=3:lab;qos=6:normal;partitions=[4:main,];memory_basis=1;gres=[{name=3:gpu;count=1;},];time_limit=600;simulation={enabled=1;duration=9223372036854775807;};work_dir=4:/tmp;submit_dir=12:/scratch/lab;submit_argv=[6:sbatch,2:-Q,2:-D,4:/tmp,2:-t,2:10,12:--gres=gpu:1,6:--wrap,4:true,];umask=18;details=89:submit_host=7:login01;tres_per_node=10:gres/gpu:1;submit_session=6847;time_limit_given=1;;','wanted={cpus=1;memory=8000;nodes=1;billing=1;gpus=1;};wanted_charge=4607182418800017408;trial_nodes=1;state=3;submit_time=1893459600;eligible_time=1893459600;start_time=1893459600;end_time=1893460200;priority=1;time_limit=600;allocation={partition=4:main;node_names=2:n1;shares=[{cpus=1;tasks=1;memory=8000;gpu_mask=1;},];tres={cpus=1;memory=8000;nodes=1;billing=1;gpus=1;other=[{name=13:gres/gpu:v100;count=1;},];};charge_per_hour=4607182418800017408;};',1);
INSERT INTO "job" VALUES(3,3,NULL,-1,0,1893462000,NULL,NULL,1,0,'','alice','wrap','user=5:alice;name=4:wrap;account=3:lab;qos=4:dear;partitions=[4:main,];memory_basis=1;gres=[{name=3:gpu;count=1;},];time_limit=1800;simulation={enabled=1;duration=9223372036854775807;};work_dir=4:/tmp;submit_dir=12:/scratch/lab;submit_argv=[6:sbatch,2:-Q,2:-D,4:/tmp,2:-q,4:dear,2:-t,2:30,12:--gres=gpu:1,6:--wrap,4:true,];umask=18;details=89:submit_host=7:login01;tres_per_node=10:gres/gpu:1;submit_session=6847;time_limit_given=1;;','wanted={cpus=1;memory=8000;nodes=1;billing=1;gpus=1;};wanted_charge=4607182418800017408;trial_nodes=1;state=3;submit_time=1893459600;eligible_time=1893459600;start_time=1893460200;end_time=1893462000;priority=1;time_limit=1800;allocation={partition=4:main;node_names=2:n1;shares=[{cpus=1;tasks=1;memory=8000;gpu_mask=1;},];tres={cpus=1;memory=8000;nodes=1;billing=1;gpus=1;other=[{name=13:gres/gpu:v100;count=1;},];};charge_per_hour=4607182418800017408;};',1);
INSERT INTO "job" VALUES(4,4,NULL,-1,0,9223372036854775807,1893551400000,1,1,0,'','alice','wrap','user=5:alice;name=4:wrap;account=3:lab;qos=6:normal;partitions=[4:main,];memory_basis=1;time_limit=3600;simulation={enabled=1;duration=9223372036854775807;};work_dir=4:/tmp;submit_dir=12:/scratch/lab;submit_argv=[6:sbatch,2:-Q,2:-D,4:/tmp,2:-t,2:60,6:--wrap,4:true,];umask=18;details=61:submit_host=7:login01;submit_session=6847;time_limit_given=1;;','wanted={cpus=1;memory=8000;nodes=1;billing=1;};wanted_charge=4607182418800017408;trial_nodes=1;state=1;submit_time=1893547800;eligible_time=1893547800;start_time=1893547800;priority=1;time_limit=3600;allocation={partition=4:main;node_names=2:n1;shares=[{cpus=1;tasks=1;memory=8000;},];tres={cpus=1;memory=8000;nodes=1;billing=1;};charge_per_hour=4607182418800017408;};',0);
CREATE TABLE payload(family INTEGER PRIMARY KEY,expires,script,environment);
INSERT INTO "payload" VALUES(1,NULL,'#!/bin/sh
# This script was created by sbatch --wrap.

true
','');
INSERT INTO "payload" VALUES(2,NULL,'#!/bin/sh
# This script was created by sbatch --wrap.

true
','');
INSERT INTO "payload" VALUES(3,NULL,'#!/bin/sh
# This script was created by sbatch --wrap.

true
','');
INSERT INTO "payload" VALUES(4,NULL,'#!/bin/sh
# This script was created by sbatch --wrap.

true
','');
CREATE TABLE signal(key INTEGER PRIMARY KEY,value);
CREATE TABLE step(job,attempt,number,value,PRIMARY KEY(job,attempt,number))WITHOUT ROWID;
CREATE TABLE tally(key INTEGER PRIMARY KEY,value);
INSERT INTO "tally" VALUES(-9053765662636231490,'user=3:bob;account=3:lab;qos=6:normal;partition=4:main;ended_jobs=2;used={seconds=4648488871632306176;cpu_seconds=4648488871632306176;gpu_seconds=4648488871632306176;memory_seconds=4706911971729997824;node_seconds=4648488871632306176;billing_seconds=4648488871632306176;charge=4595172819793696085;};recent_usage=4648488871632306176;decayed_at=1893460200;');
INSERT INTO "tally" VALUES(6325764677439985579,'user=5:alice;account=3:lab;qos=6:normal;partition=4:main;active_jobs=1;');
INSERT INTO "tally" VALUES(9107601920681928596,'user=5:alice;account=3:lab;qos=4:dear;partition=4:main;ended_jobs=1;used={seconds=4660134898793709568;cpu_seconds=4660134898793709568;gpu_seconds=4660134898793709568;memory_seconds=4718496151362338816;node_seconds=4660134898793709568;billing_seconds=4660134898793709568;charge=4602678819172646912;};recent_usage=4660134898793709568;decayed_at=1893462000;');
CREATE TABLE wait(topic,job,PRIMARY KEY(topic,job))WITHOUT ROWID;
CREATE INDEX job_id ON job(id);
CREATE INDEX job_array ON job(array_id,ended,task)WHERE array_id NOTNULL;
CREATE INDEX job_ended ON job(ended);
CREATE INDEX job_due ON job(due)WHERE due NOTNULL;
CREATE INDEX job_lane ON job(lane,rank DESC,id)WHERE lane NOTNULL;
CREATE INDEX payload_expiry ON payload(expires)WHERE expires NOTNULL;
COMMIT;
PRAGMA user_version=1;
