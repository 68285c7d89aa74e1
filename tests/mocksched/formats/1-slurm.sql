BEGIN TRANSACTION;
CREATE TABLE cluster(key INTEGER PRIMARY KEY,value);
INSERT INTO "cluster" VALUES(1,'uuid=36:31f82124-b983-4572-bbc9-927bcd6418aa;created=1893456000;clock={origin=1893456360000;real_origin=1798236617350;};simulate=1;site_version=4815436233346128298;time=1893456360000;next_id=8;next_event=1893456421000;next_pass=9223372036854775807;next_purge=9223372036854775807;fault_count=1;last_fault_id=1;');
INSERT INTO "cluster" VALUES(2,'MockSummary="A four-node Slurm cluster for labs: backfill, fair share and a few limits"
ClusterName=classroom
MockCommands=module
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageEnforce=associations,limits,qos,safe
AccountingStoreFlags=job_comment,job_script
DefMemPerCPU=2000
MaxArraySize=1001
MaxJobCount=1000000
PriorityType=priority/multifactor
PriorityWeightFairshare=10000
PriorityWeightQOS=5000
PriorityWeightAge=1000
PriorityMaxAge=1-00:00:00
PriorityDecayHalfLife=1-00:00:00
MockName=classroom
NodeName=node[1-4] CPUs=8 Sockets=1 CoresPerSocket=8 RealMemory=16000
PartitionName=batch Nodes=node[1-4] Default=YES DefaultTime=00:30:00 MaxTime=04:00:00
QOS=normal Id=1 Description="Normal QOS default"
QOS=express Id=2 Priority=10 MaxWall=00:15:00 MaxTRESPerJob=cpu=4 MaxJobsPerUser=1
QOS=extra Description=extra MaxWall=00:05:00
User=* DefaultAccount=class
User=root DefaultAccount=class AdminLevel=Administrator
Account=root Id=1 Description="default root account" Organization=root QOS=normal
Account=root User=root Id=2
Account=class Id=3 Parent=root Description=class Organization=class QOS=normal,express
Account=class User=* Id=4
');
CREATE TABLE fault(key INTEGER PRIMARY KEY,value);
INSERT INTO "fault" VALUES(1,'id=1;kind=12;words=[6:--name,5:again,7:--after,2:5m,];job_task=-1;job_name=5:again;until=9223372036854775807;rate=4607182418800017408;after=300;seen=1;fired=1;');
CREATE TABLE job(key INTEGER PRIMARY KEY,id,array_id,task,superseded,ended,due,lane,rank,reason,blocker,user,name,request,progress,succeeded);
INSERT INTO "job" VALUES(1,1,NULL,-1,0,1893456060,NULL,NULL,0,0,'','alice','failed','user=5:alice;name=6:failed;account=5:class;qos=6:normal;partitions=[5:batch,];memory_basis=2;memory=2000;time_limit=1800;simulation={enabled=1;duration=60;exit_code=3;};work_dir=1:/;submit_dir=1:/;submit_argv=[6:sbatch,2:-J,6:failed,6:--wrap,4:true,];umask=18;details=42:submit_host=7:login01;submit_session=1519;;','wanted={cpus=1;memory=2000;nodes=1;billing=1;};wanted_charge=4607182418800017408;trial_nodes=1;state=4;submit_time=1893456000;eligible_time=1893456000;start_time=1893456000;end_time=1893456060;priority=10000;time_limit=1800;allocation={partition=5:batch;node_names=5:node1;shares=[{cpus=1;tasks=1;memory=2000;},];tres={cpus=1;memory=2000;nodes=1;billing=1;};charge_per_hour=4607182418800017408;};outcome={exit_code=3;};is_delay_decided=1;',0);
INSERT INTO "job" VALUES(2,2,NULL,-1,0,9223372036854775807,1893456421000,NULL,0,8,'last_obstacle=8;','alice','again','user=5:alice;name=5:again;account=5:class;qos=6:normal;partitions=[5:batch,];memory_basis=2;memory=2000;time_limit=1200;begin=1893456421;simulation={enabled=1;duration=9223372036854775807;};work_dir=1:/;submit_dir=1:/;submit_argv=[6:sbatch,2:-J,5:again,2:-t,2:20,6:--wrap,4:true,];umask=18;details=61:submit_host=7:login01;submit_session=1519;time_limit_given=1;;','wanted={cpus=1;memory=2000;nodes=1;billing=1;};wanted_charge=4607182418800017408;trial_nodes=1;submit_time=1893456000;eligible_time=1893456421;restarts=1;requeue_time=1893456300;review_time=1893456421;faults=[1,];',0);
INSERT INTO "job" VALUES(3,3,NULL,-1,0,9223372036854775807,NULL,3037086094581957876,0,2,'','alice','wide','user=5:alice;name=4:wide;account=5:class;qos=6:normal;partitions=[5:batch,];min_nodes=4;max_nodes=4;memory_basis=2;memory=2000;sharing=1;time_limit=1800;simulation={enabled=1;duration=9223372036854775807;};work_dir=1:/;submit_dir=1:/;submit_argv=[6:sbatch,2:-J,4:wide,3:-N4,11:--exclusive,6:--wrap,4:true,];umask=18;details=56:submit_host=7:login01;submit_session=1519;nodes_given=1;;','wanted={cpus=4;memory=8000;nodes=4;billing=4;};wanted_charge=4616189618054758400;trial_nodes=4;submit_time=1893456000;eligible_time=1893456000;is_delay_decided=1;',0);
INSERT INTO "job" VALUES(4,4,4,-1,0,9223372036854775807,NULL,3037086094581957876,0,11,'last_obstacle=11;','alice','tasks','user=5:alice;name=5:tasks;account=5:class;qos=6:normal;partitions=[5:batch,];memory_basis=2;memory=2000;time_limit=600;array=[{first=1;last=5;step=1;},];throttle=2;simulation={enabled=1;duration=9223372036854775807;};work_dir=1:/;submit_dir=1:/;submit_argv=[6:sbatch,2:-J,5:tasks,2:-a,5:1-5%2,2:-t,2:10,6:--wrap,4:true,];umask=18;details=61:submit_host=7:login01;submit_session=1519;time_limit_given=1;;','tasks=[{first=3;last=5;step=1;},];wanted={cpus=1;memory=2000;nodes=1;billing=1;};wanted_charge=4607182418800017408;trial_nodes=1;submit_time=1893456000;eligible_time=1893456000;is_delay_decided=1;',0);
INSERT INTO "job" VALUES(5,5,4,1,0,9223372036854775807,1893456600000,1,0,0,'','alice','tasks','user=5:alice;name=5:tasks;account=5:class;qos=6:normal;partitions=[5:batch,];memory_basis=2;memory=2000;time_limit=600;array=[{first=1;last=5;step=1;},];throttle=2;simulation={enabled=1;duration=9223372036854775807;};work_dir=1:/;submit_dir=1:/;submit_argv=[6:sbatch,2:-J,5:tasks,2:-a,5:1-5%2,2:-t,2:10,6:--wrap,4:true,];umask=18;details=61:submit_host=7:login01;submit_session=1519;time_limit_given=1;;','wanted={cpus=1;memory=2000;nodes=1;billing=1;};wanted_charge=4607182418800017408;trial_nodes=1;state=1;submit_time=1893456000;eligible_time=1893456000;start_time=1893456000;priority=10000;time_limit=600;backfilled=1;allocation={partition=5:batch;node_names=5:node1;shares=[{cpus=1;tasks=1;memory=2000;},];tres={cpus=1;memory=2000;nodes=1;billing=1;};charge_per_hour=4607182418800017408;};is_delay_decided=1;',0);
INSERT INTO "job" VALUES(6,6,4,2,0,9223372036854775807,1893456600000,1,0,0,'','alice','tasks','user=5:alice;name=5:tasks;account=5:class;qos=6:normal;partitions=[5:batch,];memory_basis=2;memory=2000;time_limit=600;array=[{first=1;last=5;step=1;},];throttle=2;simulation={enabled=1;duration=9223372036854775807;};work_dir=1:/;submit_dir=1:/;submit_argv=[6:sbatch,2:-J,5:tasks,2:-a,5:1-5%2,2:-t,2:10,6:--wrap,4:true,];umask=18;details=61:submit_host=7:login01;submit_session=1519;time_limit_given=1;;','wanted={cpus=1;memory=2000;nodes=1;billing=1;};wanted_charge=4607182418800017408;trial_nodes=1;state=1;submit_time=1893456000;eligible_time=1893456000;start_time=1893456000;priority=10000;time_limit=600;backfilled=1;allocation={partition=5:batch;node_names=5:node1;shares=[{cpus=1;tasks=1;memory=2000;},];tres={cpus=1;memory=2000;nodes=1;billing=1;};charge_per_hour=4607182418800017408;};is_delay_decided=1;',0);
INSERT INTO "job" VALUES(7,7,NULL,-1,0,9223372036854775807,NULL,NULL,0,9,'last_obstacle=9;','alice','after','user=5:alice;name=5:after;account=5:class;qos=6:normal;partitions=[5:batch,];memory_basis=2;memory=2000;time_limit=1800;dependencies=[{kind=2;id=3;task=-1;},];simulation={enabled=1;duration=9223372036854775807;};work_dir=1:/;submit_dir=1:/;submit_argv=[6:sbatch,2:-J,5:after,2:-d,9:afterok:3,6:--wrap,4:true,];umask=18;details=42:submit_host=7:login01;submit_session=1519;;','wanted={cpus=1;memory=2000;nodes=1;billing=1;};wanted_charge=4607182418800017408;trial_nodes=1;submit_time=1893456000;',0);
INSERT INTO "job" VALUES(8,2,NULL,-1,1,1893456300,NULL,NULL,0,0,'','alice','again','user=5:alice;name=5:again;account=5:class;qos=6:normal;partitions=[5:batch,];memory_basis=2;memory=2000;time_limit=1200;begin=1893456421;simulation={enabled=1;duration=9223372036854775807;};work_dir=1:/;submit_dir=1:/;submit_argv=[6:sbatch,2:-J,5:again,2:-t,2:20,6:--wrap,4:true,];umask=18;details=61:submit_host=7:login01;submit_session=1519;time_limit_given=1;;','wanted={cpus=1;memory=2000;nodes=1;billing=1;};wanted_charge=4607182418800017408;trial_nodes=1;state=7;sequel=1;submit_time=1893456000;eligible_time=1893456000;start_time=1893456000;end_time=1893456300;priority=10000;time_limit=1200;allocation={partition=5:batch;node_names=5:node1;shares=[{cpus=1;tasks=1;memory=2000;},];tres={cpus=1;memory=2000;nodes=1;billing=1;};charge_per_hour=4607182418800017408;};outcome={signal=15;};fate_fault=1;faults=[1,];is_delay_decided=1;',0);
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
INSERT INTO "payload" VALUES(7,NULL,'#!/bin/sh
# This script was created by sbatch --wrap.

true
','');
CREATE TABLE signal(key INTEGER PRIMARY KEY,value);
CREATE TABLE step(job,attempt,number,value,PRIMARY KEY(job,attempt,number))WITHOUT ROWID;
CREATE TABLE tally(key INTEGER PRIMARY KEY,value);
INSERT INTO "tally" VALUES(-8962460841216238841,'user=5:alice;account=5:class;qos=6:normal;partition=5:batch;active_jobs=8;ended_jobs=2;queued={seconds=4663978791444414464;cpu_seconds=4667822684095119360;memory_seconds=4717207661173538816;node_seconds=4667822684095119360;billing_seconds=4667822684095119360;charge=4614688418178968235;};used={seconds=4645040803167600640;cpu_seconds=4645040803167600640;memory_seconds=4694431964998926336;node_seconds=4645040803167600640;billing_seconds=4645040803167600640;charge=4591870180066957721;};recent_usage=4645038772793851572;decayed_at=1893456300;');
CREATE TABLE wait(topic,job,PRIMARY KEY(topic,job))WITHOUT ROWID;
INSERT INTO "wait" VALUES(4,3);
INSERT INTO "wait" VALUES(25,7);
CREATE INDEX job_id ON job(id);
CREATE INDEX job_array ON job(array_id,ended,task)WHERE array_id NOTNULL;
CREATE INDEX job_ended ON job(ended);
CREATE INDEX job_due ON job(due)WHERE due NOTNULL;
CREATE INDEX job_lane ON job(lane,rank DESC,id)WHERE lane NOTNULL;
CREATE INDEX payload_expiry ON payload(expires)WHERE expires NOTNULL;
COMMIT;
PRAGMA user_version=1;
