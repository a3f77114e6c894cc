PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE site (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  name TEXT NOT NULL,
  clock_speed INTEGER NOT NULL,
  clock_epoch INTEGER NOT NULL,
  roster_digest TEXT NOT NULL,
  is_rehearsal INTEGER NOT NULL DEFAULT 0,
  -- Set in a copy that nothing is added to.
  as_of INTEGER,
  scheduled_scan_at INTEGER,
  -- Where `db migrate` has taken this history.
  moved_to TEXT
) STRICT;
INSERT INTO site VALUES(1,'lab',300,1798738574000,'cee6bea0a5db94d8ebd43c6cc85cf7414fa2ba7567173105e7011eb07996e171',0,NULL,NULL,NULL);
CREATE TABLE fleet_files (
  path TEXT PRIMARY KEY,
  sha256 TEXT NOT NULL
) STRICT;
INSERT INTO fleet_files VALUES('fleet.yaml','40fb1b92dab56b2e3679e26bf15bf385fb38bb73217919c4d1f2de6bd6d18d85');
CREATE TABLE pods (
  name TEXT PRIMARY KEY,
  platform TEXT NOT NULL,
  gpus INTEGER NOT NULL,
  state TEXT NOT NULL,
  listed_at INTEGER NOT NULL,
  dropped_at INTEGER
) STRICT, WITHOUT ROWID;
INSERT INTO pods VALUES('p001','hgx-h100',8,'active',1798738724220,NULL);
INSERT INTO pods VALUES('p002','hgx-h100',8,'active',1798738724220,NULL);
INSERT INTO pods VALUES('p003','hgx-h100',8,'active',1798738724220,NULL);
CREATE TABLE absences (
  pod TEXT NOT NULL,
  since INTEGER,
  until INTEGER
) STRICT;
CREATE TABLE labels (
  pod TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (pod, key, value)
) STRICT, WITHOUT ROWID;
INSERT INTO labels VALUES('p001','building','b1');
INSERT INTO labels VALUES('p001','cooling','cdu1');
INSERT INTO labels VALUES('p001','power','msb1');
INSERT INTO labels VALUES('p002','building','b1');
INSERT INTO labels VALUES('p002','cooling','cdu1');
INSERT INTO labels VALUES('p002','power','msb1');
INSERT INTO labels VALUES('p003','building','b1');
INSERT INTO labels VALUES('p003','cooling','cdu1');
INSERT INTO labels VALUES('p003','power','msb1');
CREATE TABLE devices (
  name TEXT NOT NULL,
  pod TEXT NOT NULL,
  role TEXT NOT NULL,
  gpus INTEGER NOT NULL,
  is_listed INTEGER NOT NULL,
  PRIMARY KEY (name, pod)
) STRICT, WITHOUT ROWID;
INSERT INTO devices VALUES('p001-c01','p001','compute',8,1);
INSERT INTO devices VALUES('p002-c01','p002','compute',8,1);
INSERT INTO devices VALUES('p003-c01','p003','compute',8,1);
CREATE TABLE platform_aliases (
  platform TEXT NOT NULL,
  alias TEXT NOT NULL,
  PRIMARY KEY (platform, alias)
) STRICT, WITHOUT ROWID;
CREATE TABLE component_entries (
  platform TEXT NOT NULL,
  component TEXT NOT NULL,
  pattern TEXT NOT NULL,
  PRIMARY KEY (platform, component, pattern)
) STRICT, WITHOUT ROWID;
INSERT INTO component_entries VALUES('hgx-h100','compute.driver','driver');
INSERT INTO component_entries VALUES('hgx-h100','compute.hmc','HGX_FW_BMC_0');
INSERT INTO component_entries VALUES('hgx-h100','compute.hmc','HGX_FW_FPGA_0');
INSERT INTO component_entries VALUES('hgx-h100','compute.hmc','HGX_FW_GPU_SXM_*');
INSERT INTO component_entries VALUES('hgx-h100','compute.hmc','HGX_FW_NVSwitch_*');
INSERT INTO component_entries VALUES('hgx-h100','compute.motherboard','HostBIOS_0');
INSERT INTO component_entries VALUES('hgx-h100','compute.motherboard','HostBMC_0');
INSERT INTO component_entries VALUES('hgx-h100','compute.packages','package/*');
CREATE TABLE plans (
  rollout INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  digest TEXT NOT NULL UNIQUE,
  release TEXT NOT NULL,
  purpose TEXT NOT NULL,
  author TEXT NOT NULL,
  applied_by TEXT NOT NULL,
  outline TEXT NOT NULL,
  content TEXT NOT NULL
) STRICT;
INSERT INTO plans VALUES(1,'new','f1ff07d77b944643','new','update','operator','operator','{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T17:39:02Z","seed":"0","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2807230,"pod_time_p50_ms":2795524,"pod_time_p90_ms":2795524,"gpu_time_out_ms":22364192,"wave_starts_ms":[0]},"targets":[],"previous":[],"changes":[],"pods":[{"name":"p001","platform":"hgx-h100","wave":0,"gpus":8,"devices":[],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{}}',replace('{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T17:39:02Z","seed":"3382885627","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2807230,"pod_time_p50_ms":2795524,"pod_time_p90_ms":2795524,"gpu_time_out_ms":22364192,"wave_starts_ms":[0]},"targets":[{"release":"new","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["24.09.17"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.05.03"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab/nvfw_DGX_241004.1.0.fwpkg","sha256":"dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab","origin":"/srv/site/releases/images/nvfw_DGX_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc67"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.A5.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.57.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.53"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef/nvfw_HGX_DGXH100_241004.1.0.fwpkg","sha256":"c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.126.20"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.126.20-1ubuntu1","nvidia-dkms-580-open=580.126.20-1ubuntu1","libnvidia-nscq=580.126.20-1","nvidia-fabricmanager=580.126.20-1"],"downgrade":false,"external":false,"included_from":""}],"previous":[{"release":"old","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["23.11.21"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.01.03"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24/nvfw_DGX_231215.1.0.fwpkg","sha256":"89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24","origin":"/srv/site/releases/images/nvfw_DGX_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc57"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.89.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.4A.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.37"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd/nvfw_HGX_DGXH100_231215.1.0.fwpkg","sha256":"f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.105.08"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.105.08-1ubuntu1","nvidia-dkms-580-open=580.105.08-1ubuntu1","libnvidia-nscq=580.105.08-1","nvidia-fabricmanager=580.105.08-1"],"downgrade":false,"external":false,"included_from":""}],"changes":[{"target":0,"found":["23.11.21","01.01.03"],"way_back":0,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":1,"found":["HGX-22.10-1-rc57","96.00.89.00.01","96.10.4A.00.01","2.37"],"way_back":1,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":2,"found":["580.105.08"],"way_back":2,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""}],"pods":[{"name":"p001","platform":"hgx-h100","wave":0,"gpus":8,"devices":[{"name":"p001-c01","serial":"1413831305104","changes":[0,1,2]}],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[{"path":"/srv/site/releases/new.yaml","sha256":"8f91788efc9b999381baa6c7e7f63825173f0e312be7488f58b40d8c28f0c88e"},{"path":"/srv/site/releases/old.yaml","sha256":"6cca10ffcba537fafd1513000067a2717547a2fafc3a8e2fec7499fdb5e94fb1"}],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{"hgx-h100":"{\"format\":\"1\",\"name\":\"hgx-h100\",\"rehearsed_as\":\"hgx-h100\",\"description\":\"NVIDIA DGX H100: one server of 8 GPUs on an HGX baseboard, with an AMI BMC\",\"evidence\":\"Inventory, resets and nvidia-smi: captures of real machines. The push: the source of NVIDIA''s updater. What activates each part: an operator''s report. Times and the least bandwidth: our own model. No update has run on a real server.\",\"roles\":{\"compute\":{\"count\":\"1\",\"gpus\":{\"count\":\"8\",\"watts\":\"700\",\"links\":\"18\",\"link_speed\":\"26.562GB/s\",\"least_bandwidth\":\"300GB/s\"},\"probes\":[\"redfish.inventory\",\"host.inventory\",\"nvidia.domain\"],\"with\":{\"login\":\"session\"},\"components\":{\"motherboard\":{\"inventory\":\"HostBMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"bmc\",\"targets\":\"none\"}},\"hmc\":{\"inventory\":\"HGX_FW_BMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"baseboard\",\"targets\":\"/redfish/v1/UpdateService/FirmwareInventory/HGX_0\"}},\"driver\":{\"inventory\":\"driver\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"services\":\"nvidia-dcgm-exporter nvidia-dcgm nvidia-fabricmanager nvidia-persistenced\",\"dkms\":\"nvidia\",\"family\":\"nvidia-* libnvidia-* cuda-drivers* kmod-nvidia-* xserver-xorg-video-nvidia-*\",\"matched\":\"nvidia-fabric*manager* libnvidia-nscq* libnvidia-compute* nvidia-driver-cuda-libs\",\"stream\":\"nvidia-driver:{branch}-open\"}},\"packages\":{\"inventory\":\"package/*\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"family\":\"linux-image-* linux-headers-* linux-modules-* kernel kernel-* datacenter-gpu-manager* nvidia-container-* libnvidia-container* libnccl* mft\"}}}}},\"steps\":{\"compute\":{\"before\":{\"op\":\"nvidia.gpu_state\",\"gate\":\"before\",\"live\":\"true\",\"takes\":\"2s\"},\"check\":{\"op\":\"nvidia.check_package\",\"each\":[\"motherboard\",\"hmc\"],\"after\":[\"pod.before\"],\"live\":\"true\"},\"install\":{\"op\":\"redfish.update\",\"each\":[\"motherboard\",\"hmc\"],\"serial\":\"true\",\"after\":[\"check\",\"pod.baseline\"],\"takes\":[\"7m\",\"11m\"],\"deadline\":\"45m\",\"upload\":\"16Mbit/s\",\"upload_takes\":\"1m\"},\"packages\":{\"op\":\"packages.install\",\"each\":[\"packages\"],\"after\":[\"pod.baseline\"],\"takes\":\"3m\",\"deadline\":\"30m\"},\"driver\":{\"op\":\"packages.install\",\"each\":[\"driver\"],\"after\":[\"packages\"],\"takes\":\"5m\",\"deadline\":\"30m\"},\"modules\":{\"op\":\"packages.modules\",\"each\":[\"packages\"],\"unless\":[\"driver\"],\"after\":[\"driver\"],\"takes\":\"2m\",\"deadline\":\"30m\"},\"shutdown\":{\"op\":\"redfish.shutdown\",\"when\":[\"install\",\"packages\",\"driver\"],\"after\":[\"install\",\"modules\"],\"takes\":\"1m\",\"deadline\":\"10m\"},\"bmc_restart\":{\"op\":\"redfish.restart_bmc\",\"changed\":[\"motherboard\"],\"after\":[\"shutdown\"],\"takes\":\"3m\",\"deadline\":\"15m\"},\"boot\":{\"op\":\"redfish.power_on\",\"when\":[\"shutdown\"],\"after\":[\"bmc_restart\"],\"takes\":\"7m\",\"deadline\":\"20m\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"gpus\":{\"op\":\"nvidia.await_gpus\",\"when\":[\"boot\"],\"after\":[\"boot\"],\"takes\":\"1m\",\"deadline\":\"15m\"},\"versions\":{\"op\":\"device.inventory\",\"gate\":\"versions\",\"after\":[\"gpus\"],\"takes\":\"2s\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"fabric_manager\":{\"op\":\"nvidia.fabric_manager\",\"gate\":\"health\",\"after\":[\"versions\"],\"takes\":\"1s\"},\"health\":{\"op\":\"nvidia.health\",\"gate\":\"health\",\"after\":[\"fabric_manager\"],\"takes\":\"2m\",\"deadline\":\"15m\",\"with\":{\"dcgm\":\"2\"}},\"link_state\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"health\"],\"takes\":\"1s\"},\"links\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"pod.bandwidth\"],\"takes\":\"1s\"},\"stress\":{\"op\":\"nvidia.stress\",\"gate\":\"stress\",\"after\":[\"links\"],\"deadline\":\"10m\"}},\"pod\":{\"before\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"live\":\"true\",\"ahead_only\":\"true\",\"takes\":\"3s\"},\"ready\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"takes\":\"3s\"},\"baseline\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"performance\",\"after\":[\"ready\"],\"takes\":\"3m\",\"deadline\":\"10m\",\"retries\":\"0\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}},\"bandwidth\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"links\",\"after\":[\"compute.link_state\"],\"takes\":\"3m\",\"deadline\":\"15m\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}}}}}\n"},"id":"f1ff07d77b944643"}\012','\012',char(10)));
INSERT INTO plans VALUES(2,'new-2','b4bdb315f490067b','new','update','operator','operator','{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T18:29:06Z","seed":"0","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2771801,"pod_time_p50_ms":2760031,"pod_time_p90_ms":2760031,"gpu_time_out_ms":22080249,"wave_starts_ms":[0]},"targets":[],"previous":[],"changes":[],"pods":[{"name":"p002","platform":"hgx-h100","wave":0,"gpus":8,"devices":[],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{}}',replace('{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T18:29:06Z","seed":"3403201217","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2771801,"pod_time_p50_ms":2760031,"pod_time_p90_ms":2760031,"gpu_time_out_ms":22080249,"wave_starts_ms":[0]},"targets":[{"release":"new","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["24.09.17"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.05.03"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab/nvfw_DGX_241004.1.0.fwpkg","sha256":"dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab","origin":"/srv/site/releases/images/nvfw_DGX_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc67"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.A5.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.57.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.53"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef/nvfw_HGX_DGXH100_241004.1.0.fwpkg","sha256":"c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.126.20"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.126.20-1ubuntu1","nvidia-dkms-580-open=580.126.20-1ubuntu1","libnvidia-nscq=580.126.20-1","nvidia-fabricmanager=580.126.20-1"],"downgrade":false,"external":false,"included_from":""}],"previous":[{"release":"old","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["23.11.21"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.01.03"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24/nvfw_DGX_231215.1.0.fwpkg","sha256":"89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24","origin":"/srv/site/releases/images/nvfw_DGX_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc57"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.89.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.4A.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.37"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd/nvfw_HGX_DGXH100_231215.1.0.fwpkg","sha256":"f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.105.08"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.105.08-1ubuntu1","nvidia-dkms-580-open=580.105.08-1ubuntu1","libnvidia-nscq=580.105.08-1","nvidia-fabricmanager=580.105.08-1"],"downgrade":false,"external":false,"included_from":""}],"changes":[{"target":0,"found":["23.11.21","01.01.03"],"way_back":0,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":1,"found":["HGX-22.10-1-rc57","96.00.89.00.01","96.10.4A.00.01","2.37"],"way_back":1,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":2,"found":["580.105.08"],"way_back":2,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""}],"pods":[{"name":"p002","platform":"hgx-h100","wave":0,"gpus":8,"devices":[{"name":"p002-c01","serial":"1162135813607","changes":[0,1,2]}],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[{"path":"/srv/site/releases/new.yaml","sha256":"8f91788efc9b999381baa6c7e7f63825173f0e312be7488f58b40d8c28f0c88e"},{"path":"/srv/site/releases/old.yaml","sha256":"6cca10ffcba537fafd1513000067a2717547a2fafc3a8e2fec7499fdb5e94fb1"}],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{"hgx-h100":"{\"format\":\"1\",\"name\":\"hgx-h100\",\"rehearsed_as\":\"hgx-h100\",\"description\":\"NVIDIA DGX H100: one server of 8 GPUs on an HGX baseboard, with an AMI BMC\",\"evidence\":\"Inventory, resets and nvidia-smi: captures of real machines. The push: the source of NVIDIA''s updater. What activates each part: an operator''s report. Times and the least bandwidth: our own model. No update has run on a real server.\",\"roles\":{\"compute\":{\"count\":\"1\",\"gpus\":{\"count\":\"8\",\"watts\":\"700\",\"links\":\"18\",\"link_speed\":\"26.562GB/s\",\"least_bandwidth\":\"300GB/s\"},\"probes\":[\"redfish.inventory\",\"host.inventory\",\"nvidia.domain\"],\"with\":{\"login\":\"session\"},\"components\":{\"motherboard\":{\"inventory\":\"HostBMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"bmc\",\"targets\":\"none\"}},\"hmc\":{\"inventory\":\"HGX_FW_BMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"baseboard\",\"targets\":\"/redfish/v1/UpdateService/FirmwareInventory/HGX_0\"}},\"driver\":{\"inventory\":\"driver\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"services\":\"nvidia-dcgm-exporter nvidia-dcgm nvidia-fabricmanager nvidia-persistenced\",\"dkms\":\"nvidia\",\"family\":\"nvidia-* libnvidia-* cuda-drivers* kmod-nvidia-* xserver-xorg-video-nvidia-*\",\"matched\":\"nvidia-fabric*manager* libnvidia-nscq* libnvidia-compute* nvidia-driver-cuda-libs\",\"stream\":\"nvidia-driver:{branch}-open\"}},\"packages\":{\"inventory\":\"package/*\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"family\":\"linux-image-* linux-headers-* linux-modules-* kernel kernel-* datacenter-gpu-manager* nvidia-container-* libnvidia-container* libnccl* mft\"}}}}},\"steps\":{\"compute\":{\"before\":{\"op\":\"nvidia.gpu_state\",\"gate\":\"before\",\"live\":\"true\",\"takes\":\"2s\"},\"check\":{\"op\":\"nvidia.check_package\",\"each\":[\"motherboard\",\"hmc\"],\"after\":[\"pod.before\"],\"live\":\"true\"},\"install\":{\"op\":\"redfish.update\",\"each\":[\"motherboard\",\"hmc\"],\"serial\":\"true\",\"after\":[\"check\",\"pod.baseline\"],\"takes\":[\"7m\",\"11m\"],\"deadline\":\"45m\",\"upload\":\"16Mbit/s\",\"upload_takes\":\"1m\"},\"packages\":{\"op\":\"packages.install\",\"each\":[\"packages\"],\"after\":[\"pod.baseline\"],\"takes\":\"3m\",\"deadline\":\"30m\"},\"driver\":{\"op\":\"packages.install\",\"each\":[\"driver\"],\"after\":[\"packages\"],\"takes\":\"5m\",\"deadline\":\"30m\"},\"modules\":{\"op\":\"packages.modules\",\"each\":[\"packages\"],\"unless\":[\"driver\"],\"after\":[\"driver\"],\"takes\":\"2m\",\"deadline\":\"30m\"},\"shutdown\":{\"op\":\"redfish.shutdown\",\"when\":[\"install\",\"packages\",\"driver\"],\"after\":[\"install\",\"modules\"],\"takes\":\"1m\",\"deadline\":\"10m\"},\"bmc_restart\":{\"op\":\"redfish.restart_bmc\",\"changed\":[\"motherboard\"],\"after\":[\"shutdown\"],\"takes\":\"3m\",\"deadline\":\"15m\"},\"boot\":{\"op\":\"redfish.power_on\",\"when\":[\"shutdown\"],\"after\":[\"bmc_restart\"],\"takes\":\"7m\",\"deadline\":\"20m\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"gpus\":{\"op\":\"nvidia.await_gpus\",\"when\":[\"boot\"],\"after\":[\"boot\"],\"takes\":\"1m\",\"deadline\":\"15m\"},\"versions\":{\"op\":\"device.inventory\",\"gate\":\"versions\",\"after\":[\"gpus\"],\"takes\":\"2s\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"fabric_manager\":{\"op\":\"nvidia.fabric_manager\",\"gate\":\"health\",\"after\":[\"versions\"],\"takes\":\"1s\"},\"health\":{\"op\":\"nvidia.health\",\"gate\":\"health\",\"after\":[\"fabric_manager\"],\"takes\":\"2m\",\"deadline\":\"15m\",\"with\":{\"dcgm\":\"2\"}},\"link_state\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"health\"],\"takes\":\"1s\"},\"links\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"pod.bandwidth\"],\"takes\":\"1s\"},\"stress\":{\"op\":\"nvidia.stress\",\"gate\":\"stress\",\"after\":[\"links\"],\"deadline\":\"10m\"}},\"pod\":{\"before\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"live\":\"true\",\"ahead_only\":\"true\",\"takes\":\"3s\"},\"ready\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"takes\":\"3s\"},\"baseline\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"performance\",\"after\":[\"ready\"],\"takes\":\"3m\",\"deadline\":\"10m\",\"retries\":\"0\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}},\"bandwidth\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"links\",\"after\":[\"compute.link_state\"],\"takes\":\"3m\",\"deadline\":\"15m\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}}}}}\n"},"id":"b4bdb315f490067b"}\012','\012',char(10)));
CREATE TABLE planned_pods (
  rollout INTEGER NOT NULL,
  position INTEGER NOT NULL,
  pod TEXT NOT NULL,
  platform TEXT NOT NULL,
  gpus INTEGER NOT NULL,
  -- If the plan is for some of its devices alone: those, with commas between them.
  only_devices TEXT NOT NULL,
  PRIMARY KEY (rollout, position)
) STRICT, WITHOUT ROWID;
INSERT INTO planned_pods VALUES(1,0,'p001','hgx-h100',8,'');
INSERT INTO planned_pods VALUES(2,0,'p002','hgx-h100',8,'');
CREATE TABLE planned_waves (
  rollout INTEGER NOT NULL,
  wave INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (rollout, wave)
) STRICT, WITHOUT ROWID;
INSERT INTO planned_waves VALUES(1,0,'canary');
INSERT INTO planned_waves VALUES(2,0,'canary');
CREATE TABLE planned_changes (
  rollout INTEGER NOT NULL,
  change INTEGER NOT NULL,
  component TEXT NOT NULL,
  PRIMARY KEY (rollout, change)
) STRICT, WITHOUT ROWID;
INSERT INTO planned_changes VALUES(1,0,'compute.motherboard');
INSERT INTO planned_changes VALUES(1,1,'compute.hmc');
INSERT INTO planned_changes VALUES(1,2,'compute.driver');
INSERT INTO planned_changes VALUES(2,0,'compute.motherboard');
INSERT INTO planned_changes VALUES(2,1,'compute.hmc');
INSERT INTO planned_changes VALUES(2,2,'compute.driver');
CREATE TABLE planned_versions (
  rollout INTEGER NOT NULL,
  change INTEGER NOT NULL,
  is_way_back INTEGER NOT NULL,
  pattern TEXT NOT NULL,
  version TEXT NOT NULL
) STRICT;
INSERT INTO planned_versions VALUES(1,0,0,'HostBMC_0','24.09.17');
INSERT INTO planned_versions VALUES(1,0,0,'HostBIOS_0','01.05.03');
INSERT INTO planned_versions VALUES(1,0,1,'HostBMC_0','23.11.21');
INSERT INTO planned_versions VALUES(1,0,1,'HostBIOS_0','01.01.03');
INSERT INTO planned_versions VALUES(1,1,0,'HGX_FW_BMC_0','HGX-22.10-1-rc67');
INSERT INTO planned_versions VALUES(1,1,0,'HGX_FW_GPU_SXM_*','96.00.A5.00.01');
INSERT INTO planned_versions VALUES(1,1,0,'HGX_FW_NVSwitch_*','96.10.57.00.01');
INSERT INTO planned_versions VALUES(1,1,0,'HGX_FW_FPGA_0','2.53');
INSERT INTO planned_versions VALUES(1,1,1,'HGX_FW_BMC_0','HGX-22.10-1-rc57');
INSERT INTO planned_versions VALUES(1,1,1,'HGX_FW_GPU_SXM_*','96.00.89.00.01');
INSERT INTO planned_versions VALUES(1,1,1,'HGX_FW_NVSwitch_*','96.10.4A.00.01');
INSERT INTO planned_versions VALUES(1,1,1,'HGX_FW_FPGA_0','2.37');
INSERT INTO planned_versions VALUES(1,2,0,'driver','580.126.20');
INSERT INTO planned_versions VALUES(1,2,1,'driver','580.105.08');
INSERT INTO planned_versions VALUES(2,0,0,'HostBMC_0','24.09.17');
INSERT INTO planned_versions VALUES(2,0,0,'HostBIOS_0','01.05.03');
INSERT INTO planned_versions VALUES(2,0,1,'HostBMC_0','23.11.21');
INSERT INTO planned_versions VALUES(2,0,1,'HostBIOS_0','01.01.03');
INSERT INTO planned_versions VALUES(2,1,0,'HGX_FW_BMC_0','HGX-22.10-1-rc67');
INSERT INTO planned_versions VALUES(2,1,0,'HGX_FW_GPU_SXM_*','96.00.A5.00.01');
INSERT INTO planned_versions VALUES(2,1,0,'HGX_FW_NVSwitch_*','96.10.57.00.01');
INSERT INTO planned_versions VALUES(2,1,0,'HGX_FW_FPGA_0','2.53');
INSERT INTO planned_versions VALUES(2,1,1,'HGX_FW_BMC_0','HGX-22.10-1-rc57');
INSERT INTO planned_versions VALUES(2,1,1,'HGX_FW_GPU_SXM_*','96.00.89.00.01');
INSERT INTO planned_versions VALUES(2,1,1,'HGX_FW_NVSwitch_*','96.10.4A.00.01');
INSERT INTO planned_versions VALUES(2,1,1,'HGX_FW_FPGA_0','2.37');
INSERT INTO planned_versions VALUES(2,2,0,'driver','580.126.20');
INSERT INTO planned_versions VALUES(2,2,1,'driver','580.105.08');
CREATE TABLE controller_starts (
  at INTEGER PRIMARY KEY
) STRICT;
INSERT INTO controller_starts VALUES(1798738799261);
INSERT INTO controller_starts VALUES(1798741830374);
CREATE TABLE requests (
  id INTEGER PRIMARY KEY,
  rollout INTEGER REFERENCES plans,
  wish TEXT NOT NULL,
  person TEXT NOT NULL,
  reason TEXT NOT NULL,
  ticket TEXT NOT NULL,
  done_at INTEGER,
  answer TEXT,
  refused INTEGER
) STRICT;
INSERT INTO requests VALUES(1,1,'{"verb":"start","urgent":false,"stepwise":false,"approvals_given":false}','operator','the first server','CHG-1',1798738800034,'rollout new starts: 1 pod, plan f1ff07d77b944643 by operator',0);
INSERT INTO requests VALUES(2,NULL,'{"verb":"hold","pods":["p003"]}','operator','a long job','',1798741704148,'p003: held; a pod that is half-way finishes, and none is taken',0);
INSERT INTO requests VALUES(3,NULL,'{"verb":"unhold","pods":["p003"]}','operator','','',1798741719770,'p003: no longer held',0);
INSERT INTO requests VALUES(4,2,'{"verb":"start","urgent":false,"stepwise":false,"approvals_given":false}','operator','','',1798741831125,'rollout new-2 starts: 1 pod, plan b4bdb315f490067b by operator',0);
CREATE TABLE rollouts (
  id INTEGER PRIMARY KEY REFERENCES plans,
  state TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  ended_at INTEGER,
  wave INTEGER NOT NULL,
  wave_opened_at INTEGER NOT NULL,
  bake_ends_at INTEGER,
  stalled_since INTEGER,
  pause_reason TEXT NOT NULL,
  paused_by_person INTEGER NOT NULL,
  urgent INTEGER NOT NULL,
  stepwise INTEGER NOT NULL,
  approvals_given INTEGER NOT NULL,
  approved_waves TEXT NOT NULL,
  amended_policy TEXT,
  standings TEXT NOT NULL,
  busy_gpu_ms INTEGER NOT NULL,
  paused_by_gate TEXT,
  paused_platform TEXT NOT NULL,
  dormant_ms INTEGER NOT NULL
) STRICT;
INSERT INTO rollouts VALUES(1,'completed',1798738800034,1798741684228,0,1798738800034,NULL,NULL,'',0,0,0,0,'[]',NULL,'[{"gate":"performance","name":"","platform":"hgx-h100","kind":"undecided","fault":"","detail":"0.0% slower over 1 pod; too few to rule out any loss","figures":[["pods",1E0],["loss_percent",0E0]]},{"gate":"interruptions","name":"","platform":"hgx-h100","kind":"undecided","fault":"","detail":"no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with","figures":[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]}]',0,NULL,'',0);
INSERT INTO rollouts VALUES(2,'running',1798741831125,NULL,0,1798741831125,NULL,NULL,'',0,0,0,0,'[]',NULL,'[]',0,NULL,'',0);
CREATE TABLE overrides (
  rollout INTEGER NOT NULL,
  gate TEXT NOT NULL,
  until INTEGER NOT NULL,
  PRIMARY KEY (rollout, gate)
) STRICT;
CREATE TABLE halts (
  rollout INTEGER NOT NULL,
  number INTEGER NOT NULL,
  platform TEXT NOT NULL,
  gate TEXT NOT NULL,
  wave TEXT NOT NULL,
  reason TEXT NOT NULL,
  blames_release INTEGER NOT NULL,
  recalls INTEGER NOT NULL,
  PRIMARY KEY (rollout, number)
) STRICT;
CREATE TABLE rollout_pods (
  rollout INTEGER NOT NULL,
  position INTEGER NOT NULL,
  wave INTEGER NOT NULL,
  state TEXT NOT NULL,
  since INTEGER NOT NULL,
  touched INTEGER NOT NULL,
  staging_ms INTEGER NOT NULL,
  drained_at INTEGER,
  emptied_at INTEGER,
  returned_at INTEGER,
  trays_passed INTEGER NOT NULL,
  trays_failed INTEGER NOT NULL,
  devices_quarantined INTEGER NOT NULL,
  note TEXT NOT NULL,
  staged INTEGER NOT NULL,
  expected_ms INTEGER NOT NULL,
  performance_before REAL,
  performance_after REAL,
  recalled_at INTEGER,
  recall_ms INTEGER NOT NULL,
  replanned TEXT NOT NULL,
  configurations TEXT NOT NULL,
  earlier_out_ms INTEGER NOT NULL,
  PRIMARY KEY (rollout, position)
) STRICT, WITHOUT ROWID;
INSERT INTO rollout_pods VALUES(1,0,0,'updated',1798741684228,1,19178,1798738819212,1798738826066,1798741684228,1,0,0,'',0,2978800,470.0,470.0,NULL,0,'','',0);
INSERT INTO rollout_pods VALUES(2,0,0,'draining',1798741851564,0,20439,1798741851564,NULL,NULL,0,0,0,'',0,2978800,NULL,NULL,NULL,0,'','',0);
CREATE TABLE visits (
  id INTEGER PRIMARY KEY,
  rollout INTEGER NOT NULL,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,
  opened_at INTEGER NOT NULL,
  admitted INTEGER NOT NULL,
  retreat TEXT,
  closed_at INTEGER,
  asking TEXT NOT NULL,
  permitted TEXT NOT NULL
) STRICT;
INSERT INTO visits VALUES(1,1,0,'update',1798738800034,1,NULL,1798741684228,'[]','[]');
INSERT INTO visits VALUES(2,2,0,'update',1798741831125,1,NULL,NULL,'[]','[]');
CREATE TABLE steps (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  device TEXT,
  change INTEGER,
  takes_ms INTEGER NOT NULL,
  follows TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'waiting',
  attempt INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0,
  had_effect INTEGER NOT NULL DEFAULT 0,
  started_at INTEGER,
  ended_at INTEGER,
  until INTEGER,
  seen_before TEXT,
  fault TEXT NOT NULL DEFAULT '',
  note TEXT NOT NULL DEFAULT '',
  marks TEXT NOT NULL DEFAULT ''
) STRICT;
INSERT INTO steps VALUES(16777216,'compute.survey','check','p001-c01',NULL,0,'[]','done',1,0,0,1798738800034,1798738809039,NULL,NULL,'','','{"entries HGX_FW_GPU_SXM_*":8E0,"entries HGX_FW_NVSwitch_*":4E0}');
INSERT INTO steps VALUES(16777217,'compute.before','check','p001-c01',NULL,2000,'[]','done',1,0,0,1798738809039,1798738812012,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777218,'pod.before','check',NULL,NULL,3000,'[]','done',1,0,0,1798738809039,1798738818273,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777219,'compute.check','stage','p001-c01',0,0,'[2]','done',1,0,0,1798738818273,1798738819212,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777220,'compute.check','stage','p001-c01',1,0,'[2]','done',1,0,0,1798738818273,1798738819212,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777221,'pod.admitted','join',NULL,NULL,0,'[1,3,4]','done',0,0,0,NULL,1798738819212,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777222,'pod.drain','handover',NULL,NULL,0,'[5]','done',1,0,1,1798738819212,1798738823473,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777223,'pod.empty','handover',NULL,NULL,0,'[6]','done',1,0,0,1798738823473,1798738826066,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777224,'pod.ready','check',NULL,NULL,3000,'[7]','done',1,0,0,1798738826066,1798738831994,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777225,'pod.baseline','check',NULL,NULL,180000,'[8]','done',1,0,1,1798738831994,1798739018597,NULL,NULL,'','','{"bandwidth":4.7E2,"gpus":8E0}');
INSERT INTO steps VALUES(16777226,'compute.install','install','p001-c01',0,420000,'[7,9]','done',1,0,1,1798739018597,1798739449172,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777227,'compute.install','install','p001-c01',1,660000,'[10]','done',1,0,1,1798739449172,1798740080662,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777228,'compute.driver','install','p001-c01',2,300000,'[7,9]','done',1,0,1,1798739018597,1798739334834,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777229,'compute.shutdown','activate','p001-c01',NULL,60000,'[10,11,12]','done',1,0,1,1798740080662,1798740159949,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777230,'compute.bmc_restart','activate','p001-c01',NULL,180000,'[13]','done',1,0,1,1798740159949,1798740434509,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777231,'compute.boot','activate','p001-c01',NULL,420000,'[14]','done',1,0,1,1798740434509,1798740873698,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777232,'compute.gpus','activate','p001-c01',NULL,60000,'[15]','done',1,0,0,1798740873698,1798740928577,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777233,'compute.versions','check','p001-c01',NULL,2000,'[16]','done',1,0,0,1798740928577,1798740936694,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777234,'compute.fabric_manager','check','p001-c01',NULL,1000,'[17]','done',1,0,0,1798740936694,1798740938990,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777235,'compute.health','check','p001-c01',NULL,120000,'[18]','done',1,0,1,1798740938990,1798741062305,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777236,'compute.link_state','check','p001-c01',NULL,1000,'[19]','done',1,0,0,1798741062305,1798741063428,NULL,NULL,'','','{"gpu0.link_counters_read":1E0,"gpu1.link_counters_read":1E0,"gpu2.link_counters_read":1E0,"gpu3.link_counters_read":1E0,"gpu4.link_counters_read":1E0,"gpu5.link_counters_read":1E0,"gpu6.link_counters_read":1E0,"gpu7.link_counters_read":1E0}');
INSERT INTO steps VALUES(16777237,'pod.bandwidth','check',NULL,NULL,180000,'[7,20]','done',1,0,1,1798741063428,1798741248171,NULL,NULL,'','','{"bandwidth":4.7E2,"gpus":8E0}');
INSERT INTO steps VALUES(16777238,'compute.links','check','p001-c01',NULL,1000,'[7,21]','done',1,0,0,1798741248171,1798741249280,NULL,NULL,'','','{"gpu0.link_counters_read":1E0,"gpu1.link_counters_read":1E0,"gpu2.link_counters_read":1E0,"gpu3.link_counters_read":1E0,"gpu4.link_counters_read":1E0,"gpu5.link_counters_read":1E0,"gpu6.link_counters_read":1E0,"gpu7.link_counters_read":1E0}');
INSERT INTO steps VALUES(16777239,'compute.stress','check','p001-c01',NULL,420000,'[22]','done',1,0,1,1798741255693,1798741679147,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777240,'pod.validated','join',NULL,NULL,0,'[23]','done',0,0,0,NULL,1798741679147,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777241,'pod.return','handover',NULL,NULL,0,'[24]','done',1,0,1,1798741679147,1798741684228,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554432,'compute.survey','check','p002-c01',NULL,0,'[]','done',1,0,0,1798741831125,1798741840297,NULL,NULL,'','','{"entries HGX_FW_GPU_SXM_*":8E0,"entries HGX_FW_NVSwitch_*":4E0}');
INSERT INTO steps VALUES(33554433,'compute.before','check','p002-c01',NULL,2000,'[]','done',1,0,0,1798741840297,1798741843486,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554434,'pod.before','check',NULL,NULL,3000,'[]','done',1,0,0,1798741840297,1798741850173,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554435,'compute.check','stage','p002-c01',0,0,'[2]','done',1,0,0,1798741850173,1798741851564,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554436,'compute.check','stage','p002-c01',1,0,'[2]','done',1,0,0,1798741850173,1798741851564,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554437,'pod.admitted','join',NULL,NULL,0,'[1,3,4]','done',0,0,0,NULL,1798741851564,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554438,'pod.drain','handover',NULL,NULL,0,'[5]','running',1,0,1,1798741851564,NULL,1798742153510,'{"command":"scontrol update ''NodeName=p002-c01'' ''State=DRAIN'' ''Reason=podwave: updating p002''"}','','','');
INSERT INTO steps VALUES(33554439,'pod.empty','handover',NULL,NULL,0,'[6]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554440,'pod.ready','check',NULL,NULL,3000,'[7]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554441,'pod.baseline','check',NULL,NULL,180000,'[8]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554442,'compute.install','install','p002-c01',0,420000,'[7,9]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554443,'compute.install','install','p002-c01',1,660000,'[10]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554444,'compute.driver','install','p002-c01',2,300000,'[7,9]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554445,'compute.shutdown','activate','p002-c01',NULL,60000,'[10,11,12]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554446,'compute.bmc_restart','activate','p002-c01',NULL,180000,'[13]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554447,'compute.boot','activate','p002-c01',NULL,420000,'[14]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554448,'compute.gpus','activate','p002-c01',NULL,60000,'[15]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554449,'compute.versions','check','p002-c01',NULL,2000,'[16]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554450,'compute.fabric_manager','check','p002-c01',NULL,1000,'[17]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554451,'compute.health','check','p002-c01',NULL,120000,'[18]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554452,'compute.link_state','check','p002-c01',NULL,1000,'[19]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554453,'pod.bandwidth','check',NULL,NULL,180000,'[7,20]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554454,'compute.links','check','p002-c01',NULL,1000,'[7,21]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554455,'compute.stress','check','p002-c01',NULL,420000,'[22]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554456,'pod.validated','join',NULL,NULL,0,'[23]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554457,'pod.return','handover',NULL,NULL,0,'[24]','waiting',0,0,0,NULL,NULL,NULL,NULL,'','','');
CREATE TABLE quarantines (
  pod TEXT NOT NULL,
  device TEXT,
  since INTEGER NOT NULL,
  reason TEXT NOT NULL,
  serial TEXT NOT NULL,
  told INTEGER NOT NULL DEFAULT 0,
  lifted_at INTEGER,
  validated INTEGER
) STRICT;
CREATE TABLE verdicts (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  rollout INTEGER NOT NULL,
  gate TEXT NOT NULL,
  step TEXT NOT NULL,
  platform TEXT NOT NULL,
  pod TEXT NOT NULL,
  device TEXT NOT NULL,
  serial TEXT NOT NULL,
  kind TEXT NOT NULL,
  fault TEXT NOT NULL,
  detail TEXT NOT NULL,
  -- A JSON array of [name, value, least, most]. A limit that there is not is null, or left off the end.
  figures TEXT NOT NULL,
  -- Sums of some of the figures, so that worn memory is found without parsing them.
  remapped_rows REAL,
  uncorrected_errors REAL,
  host_errors REAL,
  -- Likewise, what a device's GPUs drew together under stress.
  held_watts REAL,
  -- Compressed with zstd, or empty.
  output BLOB NOT NULL
) STRICT;
INSERT INTO verdicts VALUES(1,1798738812012,1,'before','compute.before','hgx-h100','p001','p001-c01','1413831305104','pass','','8 GPUs healthy, 0 tests passed','[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]',0.0,0.0,0.0,NULL,X'28b52ffd602005950c0036d74421304fab03336b44b22f97b6fe4b09ea9f31444a91d2fa89836614f4106960400fe639003a003d00f0cd79bab626545b4456d89b66bd33724b46a9ee9a5c2e3a8a5dee99e3c2a99a23f3d5eed1c5196c09b359d2c39f1529697b9d5663cd81ca08cac377e29e95d92c889dfd7bb1c05c64facc48f516b75ccb79599693583de592adb6b1c49a40779adca51ac65e6745c23b579a62a35bb4c0c602521f0723c4b1f41f539834b2d9ca383028201810681c87dddf9d0e8ad8e55df3a282a2467291c4064589a2e4d09eaaaa87d39b20d7e3389192c2d8e4ae8d89248d04213900a68433aef24502f621fb905decc8bbeca791fe36e70ce9a71155ca90b4392f00ba499956c611c1da83c2a58c6c16da87cde99932207082098c551d70a2e52474dd1a5a2c585334bb82324743a242448f42190d15023d32ca5928ad6888e70035a0958b11721c76532527b53ad60e441901a540808a0c6e0733e20055046319408b8f29c64b264cefa134029a972f295d8cd48b48c3406d84615e16aac653404a05508da6f10c40eef08147d1b27b51');
INSERT INTO verdicts VALUES(2,1798738818273,1,'before','pod.before','hgx-h100','p001','','','pass','','no alarm among 6 sensors of 1 device','[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]',NULL,NULL,NULL,NULL,X'28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');
INSERT INTO verdicts VALUES(3,1798738831994,1,'before','pod.ready','hgx-h100','p001','','','pass','','no alarm among 6 sensors of 1 device','[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]',NULL,NULL,NULL,NULL,X'28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');
INSERT INTO verdicts VALUES(4,1798739018597,1,'performance','pod.baseline','hgx-h100','p001','','','pass','','470.0 GB/s among 8 GPUs','[["gpus",8E0],["bus_gigabytes_per_second",4.7E2]]',NULL,NULL,NULL,NULL,X'28b52ffd60e40465100096e36625f08e6cc692c08222fc7b9869ce2216f9aebd554fec270a08c186ca3006de531c16259e7a015c0059006100cd043dce34499074959cc5635ed9f0da699039dc8a7293689833cbee36cf379c22df10e9ea3dd9a41621259d25b7080c8b4b6bf32d279d53ee59f3aade9ba3747b35bed96daf42312cbef7ecb64bcbde75bcf08937d751995ddc0001bb1b791faee4c15ded9f74c9b1d06f5d0bef6b1ddd20ef4fccc8f0cc52a5e4a290d694795587998559764a428b1b653835e9c545ebc222c5904289ef6e034dd54d72d75a976db172a34acea2623822487a164e6992ab15313bd9459974ab3057aada557fa5a26031bbfe356ac9ed979a05c7cd8e4ae4c55599655e4b49c4b437a18febe8cc3245502439bb911d8f63821c486a76233fcd3339d091e06ee466a366821374101e053f202bbd0b0b1e3020307848186297824b4901cbc22c6ff44cfd4b70d655b166acae5d3585626066395078a7aeb2c322c5d59a1dad9ed0b94e6166d97703367a3e82022447f38f3441e71fbeb3ae468a4da4c7e1484ff4c0e67f11784018dfa81da351b92933894946e3c13838205083ccaa35c09841e236eeb06a086eafbf4a381c69080c3638cc02836e207c058c04c6300ed91a326a8115295618ba10662c0cd852be204ddf8bad25b996a6be84598470359b084aab6fc22822dc9a4984d2ac91c714299c9a8524dc6dff853f9b09124925c85dcccd45d051');
INSERT INTO verdicts VALUES(5,1798740936694,1,'versions','compute.versions','hgx-h100','p001','p001-c01','1413831305104','pass','','compute.motherboard runs 24.09.17, 01.05.03; compute.hmc runs HGX-22.10-1-rc67, 96.00.A5.00.01, 96.10.57.00.01, 2.53; compute.driver runs 580.126.20','[["components_confirmed",3E0,3E0]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(6,1798740938990,1,'health','compute.fabric_manager','hgx-h100','p001','p001-c01','1413831305104','pass','','2 checks passed','[]',NULL,NULL,NULL,NULL,X'28b52ffd600d00d50500520b262350899b03008a561e4b67ca50c89590e7ad4ddbece8f7b4378821de6c1f604d666282306959888560ae0a398361909ae3c9c017e6ba6dfc4f2818b433dfd0e3eb260d72eef6f51efcad04e10acd93708186a0713c5f380dc79318eb8ddc8d29d412f628f54a5a0e4b7160d61200f0c521ffce0bd28318f646a51edf95947a21f932a2dc0bf950c98de3fb468e3415e4bb48231bc10678250b003184b47087aa68b480c9ab9a05ed305e67be560dde79a59e52efb15906');
INSERT INTO verdicts VALUES(7,1798741062305,1,'health','compute.health','hgx-h100','p001','p001-c01','1413831305104','pass','','8 GPUs healthy, 3 tests passed','[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]',0.0,0.0,0.0,NULL,X'28b52ffd60130fed1600566979250091e801d03f2bd342b996452c8445961edaac9c9da5cf73f700fed1674a944455d5106a426c0073006c001349e46117bbb70786d8ebb777660ec40f3e103f18318e78506088a93aa914590f5ff654bd29336eda34de623a43dcb149c62f3b5a73a29ac2105b7ca180d81bd229f53717bdf7f3056207dfa7941aa46c830202852f8e0b66234b99951a7c0ba3e4de3a8ec17e9d1de1ef236ca39f84079592188b76cd609885d199061face43e1cd7c54f3369260c71c58c9d483310791aa74080217efdaebf292b2774da124bbb8294c21788dbb7d7be23b3ca55b90806042692c8c32e472289703b58f5bb2ad05172c26f54ea970c169db1e3a36d815d95eb02b1455b8cd5a30ac1804007df229d160cb372c2772db26857d3358d2a25b1d7afdb6d24bc695abca9e59bd8a87f939a4a529b2a9ad76fef8d83b4a259b0aee0bbd6b89cde9a462fbbeac831dc9c1c93247cb2a9a67582cda2718d49a3d714d5625336b59fdff404bf4db36a289d4ed6c6e9a4b41be73a4f85388f03390e80fab24e17b58304b8087111e2da6b48ec77cb210e71cb21dbec02b3545309601db316df87a3f2e0c4cab696871aeb2de1b46df9b52639291c92777c2b999daffa3e0806042692c8e368e9dece558865afbf272a4e84658fb3e14c8765ce32c7b15e77771d95bb5ca85151a546268882320a5290b4017002098ad1d83c1288c1400c442884c2400c222044a88890100121045121214242f0e6a8afcd13748e266bfcb5c2a247acd92f1ee56824960444a148132ecb0d96089e45fdd60a4414e72bf2d40529d1453c0acd94bc41edf58e67542d75204a01e93253fa12ceaaaaf467b36f12cea3232152a26ab931e48690f44d4ad1567553a328a123e710a39af1c41bf071aceefb88aa330a82f8701a8b056f88326d9ae7340b5f76234fd011e4b47e03e2e9b6b9647ec72a1e1ead04938458d9c99509906408c27287cace39598855d44cf1d28aa04a608ec19c771341011daa0b09f066bd22415305');
INSERT INTO verdicts VALUES(8,1798741063428,1,'links','compute.link_state','hgx-h100','p001','p001-c01','1413831305104','pass','','18 links on each of 8 GPUs at 26.562 GB/s; their counters are noted','[["gpus",8E0,8E0,8E0],["gpu0.links_at_full_speed",1.8E1,1.8E1],["gpu1.links_at_full_speed",1.8E1,1.8E1],["gpu2.links_at_full_speed",1.8E1,1.8E1],["gpu3.links_at_full_speed",1.8E1,1.8E1],["gpu4.links_at_full_speed",1.8E1,1.8E1],["gpu5.links_at_full_speed",1.8E1,1.8E1],["gpu6.links_at_full_speed",1.8E1,1.8E1],["gpu7.links_at_full_speed",1.8E1,1.8E1]]',NULL,NULL,NULL,NULL,X'28b52ffd60e410c50d00865c5221408dda50854c71390adfd4794bbce09389a7c3eb93a490d032ad68b13a0a045f17520044004100049b90711082912420c062e0b9a676cb9f214eb5eccbc37825b76e3eeea7fa7d46200e641c3c221101540a0d046c384ee33908010d1e070f8605641c8c401c0b4a22042389a06050224149972c120a0603028fe5698cb9d75cadb35abc5f6befd4a42a17f5295d5bcd7d7ebc964f8a5db1fe5d8beaf47d956da5932a2d9badffa86a8a300271208410428835ef529510a5a0e1c0b42bc9d0eaecb3386b9f6d4eb1457a96ed257f392bfbffa463dac9daf36e764b795aefcdaef7e5d2d632bdbb5ccc563e4ea8d1336d7d65ee7043ddb2f972ba25b174160e072b13065de358f1870a521a576126268f158da398bc6b70611c9b49d338740f15ac8860260d0ba7ac6b1fad7d8b939da4e95c59eeff273f56eba9e655c8dd3e653d277931cbe5f80629202043894e61074b85a1b0e83d0acbf751588814852515282c0e87c232b72838063b28a8fc1738597dc9cbcbea4b5e5e521ff2f2527dc8cb4bea435e5e521ff2f272a94f39a49ed531338a94ad1c19858dad8818e5c25602ac3e1ff389ef3ee613dff9984fdc3f3d897306');
INSERT INTO verdicts VALUES(9,1798741248171,1,'links','pod.bandwidth','hgx-h100','p001','','','pass','','470.0 GB/s among 8 GPUs','[["gpus",8E0,8E0,8E0],["bus_gigabytes_per_second",4.7E2,3E2]]',NULL,NULL,NULL,NULL,X'28b52ffd60e4045d100096a36625f08e6cc692c08222fc7b9869ce2216f9aebd554fec270a08c186ca3006de531c16259e7a015b0059006100cd043dce34499074959cc5635ed9f0da699039dc8a7293689833cbee36cf379c22df10e9ea3dd9a41621259d25b7080c8b4b6bf32d279d53ee59f3aade9ba3747b35bed96daf42312cbef7ecb64bcbde9d5ef8c49beba8cc2e6e80bb1b791faee4c15ded9f74c9b1d06f5d0bef6b1ddd20ef4fccc8f0cc52a5e4a290d694795587998559764a428b1b653835e9c545ebc222c5904289ef6e034dd54d72d75a976db172a34acea2623822487a164e6992ab15313bd9459974ab3057aada557fa5a26031bbfe356ac9ed979a05c7cd8e4ae4c55599655e4b49c4b437a18febe8cc3245502439bb911d8f63821c486a76233fcd3339d091e06ee466a366821374101e053f202bbd0b0b1e3020307848186297824b4901cbc22c6ff44cfd4b70d655b166acae5d3585626066395078a7aeb2c322c5d59a1dad9ed0b94e6166d97703367a3e82022447f38f3441e71fbeb3ae468a4da4c7e1484ff4c0e67f11784018dfa81da351b92933894946e3c13838205083ccaa35c09841e236eeb06a086eafbf4a381c69080c3638cc02836e207c058c04c6300ed91a326a8115295618ba10662c0cd852be204ddf8bad25b996a6be84598470359b084aab6fc22822dc9a4984d2ac91c714299c9a8524dc6dff853f9b09124925c85dcccd45d051');
INSERT INTO verdicts VALUES(10,1798741249280,1,'links','compute.links','hgx-h100','p001','p001-c01','1413831305104','pass','','18 links on each of 8 GPUs at 26.562 GB/s; no counter climbed','[["gpus",8E0,8E0,8E0],["gpu0.links_at_full_speed",1.8E1,1.8E1],["gpu1.links_at_full_speed",1.8E1,1.8E1],["gpu2.links_at_full_speed",1.8E1,1.8E1],["gpu3.links_at_full_speed",1.8E1,1.8E1],["gpu4.links_at_full_speed",1.8E1,1.8E1],["gpu5.links_at_full_speed",1.8E1,1.8E1],["gpu6.links_at_full_speed",1.8E1,1.8E1],["gpu7.links_at_full_speed",1.8E1,1.8E1],["gpu0.link_counters_climb",0E0,null,0E0],["gpu1.link_counters_climb",0E0,null,0E0],["gpu2.link_counters_climb",0E0,null,0E0],["gpu3.link_counters_climb",0E0,null,0E0],["gpu4.link_counters_climb",0E0,null,0E0],["gpu5.link_counters_climb",0E0,null,0E0],["gpu6.link_counters_climb",0E0,null,0E0],["gpu7.link_counters_climb",0E0,null,0E0]]',NULL,NULL,NULL,NULL,X'28b52ffd60e410c50d00865c5221408dda50854c71390adfd4794bbce09389a7c3eb93a490d032ad68b13a0a045f17520044004100049b90711082912420c062e0b9a676cb9f214eb5eccbc37825b76e3eeea7fa7d46200e641c3c221101540a0d046c384ee33908010d1e070f8605641c8c401c0b4a22042389a06050224149972c120a0603028fe5698cb9d75cadb35abc5f6befd4a42a17f5295d5bcd7d7ebc964f8a5db1fe5d8beaf47d956da5932a2d9badffa86a8a300271208410428835ef529510a5a0e1c0b42bc9d0eaecb3386b9f6d4eb1457a96ed257f392bfbffa463dac9daf36e764b795aefcdaef7e5d2d632bdbb5ccc563e4ea8d1336d7d65ee7043ddb2f972ba25b174160e072b13065de358f1870a521a576126268f158da398bc6b70611c9b49d338740f15ac8860260d0ba7ac6b1fad7d8b939da4e95c59eeff273f56eba9e655c8dd3e653d277931cbe5f80629202043894e61074b85a1b0e83d0acbf751588814852515282c0e87c232b72838063b28a8fc1738597dc9cbcbea4b5e5e521ff2f2527dc8cb4bea435e5e521ff2f272a94f39a49ed531338a94ad1c19858dad8818e5c25602ac3e1ff389ef3ee613dff9984fdc3f3d897306');
INSERT INTO verdicts VALUES(11,1798741679147,1,'stress','compute.stress','hgx-h100','p001','p001-c01','1413831305104','pass','','every GPU held 700 W or more and pulsed by about 35%, with no alarm; 525 W is the least','[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0],["gpu0.sustained_watts",7E2,5.25E2],["gpu0.lowest_crest_watts",7E2,5.25E2],["gpu0.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu1.sustained_watts",7E2,5.25E2],["gpu1.lowest_crest_watts",7E2,5.25E2],["gpu1.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu2.sustained_watts",7E2,5.25E2],["gpu2.lowest_crest_watts",7E2,5.25E2],["gpu2.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu3.sustained_watts",7E2,5.25E2],["gpu3.lowest_crest_watts",7E2,5.25E2],["gpu3.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu4.sustained_watts",7E2,5.25E2],["gpu4.lowest_crest_watts",7E2,5.25E2],["gpu4.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu5.sustained_watts",7E2,5.25E2],["gpu5.lowest_crest_watts",7E2,5.25E2],["gpu5.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu6.sustained_watts",7E2,5.25E2],["gpu6.lowest_crest_watts",7E2,5.25E2],["gpu6.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu7.sustained_watts",7E2,5.25E2],["gpu7.lowest_crest_watts",7E2,5.25E2],["gpu7.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1]]',NULL,NULL,NULL,5600.0,X'28b52ffd609132e51e0096b59d26108de8014ed4668a4ce5c0e268e136081e73da5bc1d015f1b5711cd9ece9b984aaaa460105029700970096007be56649d4d6652929aa8b48b50debd205b16d65e9bf765a0fb19765bad86121e9a7eabacdc2b5d20b60ca089f6b0b5d2d778b6158ee8efb5c8c2f22ba72d095c38a3038acb5a0e8e8b12995b1a469d64bd0fc00dd0aae153c6968a2547e880d55201c9d7fdf0a4790be58d3cfd0be4f79484b44788aa06ba96d293b39f92b78c2507cbdf6514da4c692bf9a689a6529dd505b2de52e8091a57cbd44b4febc13984be452f1304ba614556928326584cf35e6c2b4a608ec61bada746bc6f8c3aa6d0fab1662980282017bd8a4c259822cdbeefb53a53f33867da6952dc19a3dec297a19b6ef53163c4d1ec21e6661150e0fd36f33967ed388553c2cb25be32b510b590706051056b108709f0f77f071b1dd345715dafab7c057793fea57f03451485b27604d9a15d1acfafba54c030e52f853ec8ea853a1b92eea5f4bb7ae34a335cf35ad795042e87898b34e97489a84a11f7004e329b452f184f1602746a614c6da3472fee2baa669c0d1788e8673349ac3a170962cbcd77ebd34ad2c77dc9fe64fc3970282c1ca5882b0b85c5873a003d9c3288c61ee1ce99ae38dc81e567f47bf1fb22eb63affc2ca4fb119c22a1e4637ad743fc598c825729932c2e71a73f1f71cfb8b820382d5d6c54b4bd756fa794919e1736dca089f8b11424815ce5b6ffd399a32c2e79a4f19e173cda78cf0b9e65346f85cf329237caef994113ed77cca089f6b3e6584cf359f32c2e79a4f19e173cda78cf0b9e65346f85cf329237caef994113ed77cca089f6b3e6584cf359f32c2e79a4f19e173cda78cf0b9e65346f85cf329237c01811ba881ac2322222241419224590ed1062243238d7312c8701884421002844110840041084e100421602d451215244b1de6617190b76f4d3a36dd59fcb1686c18b03d3c1a826ce8cd7b841bbcfd0af8b3915a414c5ea9870d5fa9afb4bdf5b4f4f5bde4fcece5e4edfd64f5756d657dfd65e9eb7969f9f96b697beb69e9eb7bc9f9d9cbb5c8806e0b534f46ecfdd5cd07c35f64bef953a5f3585917ab47a6e439da86670ae72ee4278717aeebd00a42a97f5288b3fbbe043e1f26e1d8985e391deb48cc4280d847b6c1b6a3600c31a599ae3d790b9134a6fdcbdf20d3a480e441b8670e6e4716d2f4b13f03563db8c3eafcb240740e8c5d51edc55550770d477d4c14d415d80e359f0e4058f65b1ecc2729047de1ec4d8e109d0f12d84cc5aea7d42f32bd63a87e81547b5defe596eb8a799f3cb8dc67e0ab8310735370439c960edacc2f51c7049d014bfa75736406314e73709fe1ac191310754f35fa5aeae4470d');
INSERT INTO verdicts VALUES(12,1798741684228,1,'performance','','hgx-h100','','','','undecided','','0.0% slower over 1 pod; too few to rule out any loss','[["pods",1E0],["loss_percent",0E0]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(13,1798741684228,1,'interruptions','','hgx-h100','','','','undecided','','no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with','[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(14,1798741684228,1,'performance','','hgx-h100','','','','undecided','','0.0% slower over 1 pod; too few to rule out any loss','[["pods",1E0],["loss_percent",0E0]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(15,1798741684228,1,'interruptions','','hgx-h100','','','','undecided','','no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with','[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(16,1798741843486,2,'before','compute.before','hgx-h100','p002','p002-c01','1162135813607','pass','','8 GPUs healthy, 0 tests passed','[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]',0.0,0.0,0.0,NULL,X'28b52ffd602005950c0036d74421304fab03336b44b22f97b6fe4b09ea9f31444a91d2fa89836614f4106960400fe639003a003d00f0cd79bab626545b4456d89b66bd33724b46a9ee9a5c2e3a8a5dee99e3c2a99a23f3d5eed1c5196c09b359d2c39f1529697b9d5663cd81ca08cac377e29e95d92c889dfd7bb1c05c64facc48f516b75ccb79599693583de592adb6b1c49a40779adca51ac65e6745c23b579a62a35bb4c0c602521f0723c4b1f41f539834b2d9ca383028201810681c87dddf9d0e8ad8e55df3a282a2467291c4064589a2e4d09eaaaa87d39b20d7e3389192c2d8e4ae8d89248d04213900a68433aef24502f621fb905decc8bbeca791fe36e70ce9a71155ca90b4392f00ba499956c611c1da83c2a58c6c16da87cde99932207082098c551d70a2e52474dd1a5a2c585334bb82324743a242448f42190d15023d32ca5928ad6888e70035a0958b11721c76532527b53ad60e441901a540808a0c6e0733e20055046319408b8f29c64b264cefa134029a972f295d8cd48b48c3406d84615e16aac653404a05508da6f10c40eef08147d1b27b51');
INSERT INTO verdicts VALUES(17,1798741850173,2,'before','pod.before','hgx-h100','p002','','','pass','','no alarm among 6 sensors of 1 device','[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]',NULL,NULL,NULL,NULL,X'28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');
CREATE TABLE interruptions (
  rollout INTEGER NOT NULL,
  device TEXT NOT NULL,
  at INTEGER NOT NULL,
  job TEXT NOT NULL,
  hit_updated INTEGER NOT NULL,
  updated_share REAL,
  UNIQUE (rollout, device)
) STRICT;
CREATE TABLE interruption_log (
  at INTEGER NOT NULL,
  device TEXT NOT NULL,
  pod TEXT NOT NULL,
  job TEXT NOT NULL,
  PRIMARY KEY (at, device)
) STRICT, WITHOUT ROWID;
CREATE TABLE watches (
  since INTEGER NOT NULL,
  until INTEGER NOT NULL,
  noted_at INTEGER NOT NULL,
  source TEXT NOT NULL
) STRICT;
CREATE TABLE restraints (
  kind TEXT NOT NULL,
  pod TEXT NOT NULL,
  since INTEGER NOT NULL,
  origin TEXT NOT NULL,
  PRIMARY KEY (kind, pod)
) STRICT;
CREATE TABLE baselines (
  pod TEXT NOT NULL,
  component TEXT NOT NULL,
  rollout INTEGER NOT NULL,
  PRIMARY KEY (pod, component, rollout)
) STRICT, WITHOUT ROWID;
INSERT INTO baselines VALUES('p001','compute.driver',1);
INSERT INTO baselines VALUES('p001','compute.hmc',1);
INSERT INTO baselines VALUES('p001','compute.motherboard',1);
CREATE TABLE workload (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  content TEXT NOT NULL
) STRICT;
CREATE TABLE pins (
  address TEXT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  pinned_at INTEGER NOT NULL
) STRICT;
CREATE TABLE inventories (
  id INTEGER PRIMARY KEY,
  entries TEXT NOT NULL,
  traits TEXT NOT NULL,
  obstacles TEXT NOT NULL,
  inactive TEXT NOT NULL,
  staged TEXT NOT NULL,
  software_ids TEXT NOT NULL
) STRICT;
INSERT INTO inventories VALUES(1,'{"BIOS":"01.01.03","BMC":"23.11.21","CPLDMB_0":"0.2.1.8","HGX_FW_BMC_0":"HGX-22.10-1-rc57","HGX_FW_ERoT_BMC_0":"00.02.0150.0000_n00","HGX_FW_ERoT_FPGA_0":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_1":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_2":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_3":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_4":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_5":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_6":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_7":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_8":"00.02.0150.0000_n00","HGX_FW_FPGA_0":"2.37","HGX_FW_GPU_SXM_1":"96.00.89.00.01","HGX_FW_GPU_SXM_2":"96.00.89.00.01","HGX_FW_GPU_SXM_3":"96.00.89.00.01","HGX_FW_GPU_SXM_4":"96.00.89.00.01","HGX_FW_GPU_SXM_5":"96.00.89.00.01","HGX_FW_GPU_SXM_6":"96.00.89.00.01","HGX_FW_GPU_SXM_7":"96.00.89.00.01","HGX_FW_GPU_SXM_8":"96.00.89.00.01","HGX_FW_NVSwitch_0":"96.10.4A.00.01","HGX_FW_NVSwitch_1":"96.10.4A.00.01","HGX_FW_NVSwitch_2":"96.10.4A.00.01","HGX_FW_NVSwitch_3":"96.10.4A.00.01","HostBIOS_0":"01.01.03","HostBMC_0":"23.11.21","PSU_0":"0204.0201.0202","PSU_1":"0204.0201.0202","PSU_2":"0204.0201.0202","PSU_3":"0204.0201.0202","PSU_4":"0204.0201.0202","PSU_5":"0204.0201.0202","driver":"580.105.08","kernel":"6.8.0-85-generic"}','{"activation":"reset","manufacturer":"NVIDIA","model":"DGXH100","os":"ubuntu-24.04","push":"multipart"}','{}','{}','[]','{}');
INSERT INTO inventories VALUES(2,'{"BIOS":"01.05.03","BMC":"24.09.17","CPLDMB_0":"0.2.1.8","HGX_FW_BMC_0":"HGX-22.10-1-rc67","HGX_FW_ERoT_BMC_0":"00.02.0150.0000_n00","HGX_FW_ERoT_FPGA_0":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_1":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_2":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_3":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_4":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_5":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_6":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_7":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_8":"00.02.0150.0000_n00","HGX_FW_FPGA_0":"2.53","HGX_FW_GPU_SXM_1":"96.00.A5.00.01","HGX_FW_GPU_SXM_2":"96.00.A5.00.01","HGX_FW_GPU_SXM_3":"96.00.A5.00.01","HGX_FW_GPU_SXM_4":"96.00.A5.00.01","HGX_FW_GPU_SXM_5":"96.00.A5.00.01","HGX_FW_GPU_SXM_6":"96.00.A5.00.01","HGX_FW_GPU_SXM_7":"96.00.A5.00.01","HGX_FW_GPU_SXM_8":"96.00.A5.00.01","HGX_FW_NVSwitch_0":"96.10.57.00.01","HGX_FW_NVSwitch_1":"96.10.57.00.01","HGX_FW_NVSwitch_2":"96.10.57.00.01","HGX_FW_NVSwitch_3":"96.10.57.00.01","HostBIOS_0":"01.05.03","HostBMC_0":"24.09.17","PSU_0":"0204.0201.0202","PSU_1":"0204.0201.0202","PSU_2":"0204.0201.0202","PSU_3":"0204.0201.0202","PSU_4":"0204.0201.0202","PSU_5":"0204.0201.0202","driver":"580.126.20","kernel":"6.8.0-85-generic"}','{"activation":"reset","manufacturer":"NVIDIA","model":"DGXH100","os":"ubuntu-24.04","push":"multipart"}','{}','{}','[]','{}');
CREATE TABLE sightings (
  id INTEGER PRIMARY KEY,
  device TEXT NOT NULL,
  serial TEXT NOT NULL,
  inventory INTEGER NOT NULL REFERENCES inventories,
  first_seen_at INTEGER NOT NULL,
  last_seen_at INTEGER NOT NULL,
  domain TEXT NOT NULL,
  -- A later scan did not hear the device name it.
  is_domain_doubted INTEGER NOT NULL,
  pod TEXT NOT NULL,
  origin TEXT NOT NULL,
  rollout INTEGER,
  -- It came to be so between this and first_seen_at.
  changed_after INTEGER,
  -- What podwave had begun to install before that, and what it has since, of which no reading has told.
  installed TEXT NOT NULL,
  installing TEXT NOT NULL,
  installing_since INTEGER
) STRICT;
INSERT INTO sightings VALUES(1,'p001-c01','1413831305104',1,1798738739724,1798738809039,'',0,'p001','found',NULL,NULL,'','',NULL);
INSERT INTO sightings VALUES(2,'p001-c01','1413831305104',2,1798740936694,1798740936694,'',0,'p001','rollout',1,1798739020430,' 1:2:0 1:0:0 1:1:0','',NULL);
INSERT INTO sightings VALUES(3,'p002-c01','1162135813607',1,1798741744814,1798741840297,'',0,'p002','found',NULL,NULL,'','',NULL);
INSERT INTO sightings VALUES(4,'p003-c01','1677433459474',1,1798741775632,1798741775632,'',0,'p003','found',NULL,NULL,'','',NULL);
CREATE TABLE events (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  rollout INTEGER,
  pod TEXT NOT NULL,
  device TEXT NOT NULL,
  step TEXT NOT NULL,
  component TEXT NOT NULL,
  text TEXT NOT NULL,
  person TEXT NOT NULL,
  reason TEXT NOT NULL,
  ticket TEXT NOT NULL,
  outcome TEXT NOT NULL,
  -- With commas between them.
  named_pods TEXT NOT NULL,
  hash TEXT NOT NULL
) STRICT;
INSERT INTO events VALUES(1,1798738739724,'seen',NULL,'p001','p001-c01','','','first read, with serial 1413831305104','','','','found','','fa17b9951bbd30962264d5bd82fcb5eb41b99db703405192064c9f23048f34bc');
INSERT INTO events VALUES(2,1798738800034,'request',1,'','','apply','','rollout new starts: 1 pod, plan f1ff07d77b944643 by operator','operator','the first server','CHG-1','granted','','c8801b3ef3c292474e94b7e249dc529fc3115b70745eb3df605ae57a49ed6ec2');
INSERT INTO events VALUES(3,1798738800034,'wave',1,'','','','','wave 1 of 1, canary, opens','','','','','','efc1a3ca8f9e817ab2bbefadd0e3389bc415ac78da1a42619eada2289f6b25fd');
INSERT INTO events VALUES(4,1798738800034,'pod',1,'p001','','','','staging','','','','staging','','49961056f209d60d0304c2ffe8f8a220263002d1d51a10ba707f3f50287b0851');
INSERT INTO events VALUES(5,1798738812012,'verdict',1,'p001','p001-c01','compute.before','','pass: 8 GPUs healthy, 0 tests passed','','','','pass','','ad0f8d11aea60dc7325ea7f5dced4d69cd3906621cfce5e6713090dc75169437');
INSERT INTO events VALUES(6,1798738818273,'verdict',1,'p001','','pod.before','','pass: no alarm among 6 sensors of 1 device','','','','pass','','9c7e74cf2768815ada64b3664b1660dba0abf364e7d826ce6d39303725be1175');
INSERT INTO events VALUES(7,1798738819212,'step',1,'p001','p001-c01','compute.check','compute.motherboard','done','','','','done','','deec719490d2aa2208457e3304e3134b9605df7b23909cee89ac75518ec58dd8');
INSERT INTO events VALUES(8,1798738819212,'step',1,'p001','p001-c01','compute.check','compute.hmc','done','','','','done','','a885b42854dcb7b9fa46a97b6a0094a807fdec6ccf51cd55a92b34b656394ada');
INSERT INTO events VALUES(9,1798738819212,'pod',1,'p001','','','','staged','','','','staged','','817b9dfd46f9e23b575d836daafcaef37d6d8fc95817334a8f967a11f8331a36');
INSERT INTO events VALUES(10,1798738819212,'pod',1,'p001','','','','draining','','','','draining','','d11c82fa89b9079055b3d200f54e20d5a32aa09c6d3fa37a691ba7c3cb62ed79');
INSERT INTO events VALUES(11,1798738821034,'intent',1,'p001','','pod.drain','','drain p001-c01; command scontrol update ''NodeName=p001-c01'' ''State=DRAIN'' ''Reason=podwave: updating p001''','','','','','','8062bed24ac8fa650abaa9a78da5da62adc92d63a473d948935fd81b13c1fa0a');
INSERT INTO events VALUES(12,1798738823473,'step',1,'p001','','pod.drain','','done','','','','done','','03cf007ba2e1b368f6f1e7087058960b148b036288c562d3e7c6d922e71d8849');
INSERT INTO events VALUES(13,1798738826066,'step',1,'p001','','pod.empty','','done','','','','done','','4978354e50fc80f163ec9332bfb778bad15d7226f1c1f421f6d800972402be3c');
INSERT INTO events VALUES(14,1798738826066,'pod',1,'p001','','','','updating','','','','updating','','ee7a6a9428a94f69855b9f2a03f2842720bf0f814d45316bcf729e69f82ca4ae');
INSERT INTO events VALUES(15,1798738831994,'verdict',1,'p001','','pod.ready','','pass: no alarm among 6 sensors of 1 device','','','','pass','','496631938a91e728a03a8a6e38b8176886cdbbf16fdce4fafd6885c9b06bdf5a');
INSERT INTO events VALUES(16,1798738834808,'intent',1,'p001','','pod.baseline','','run the pod-wide test on 1 tray; hosts p001-c01; job f1ff07d77b944643-1-9-1; leader p001-c01','','','','','','2cfcce323723caade9cac73f79163b4293d32edc66cb5e7c5347ed88a02dc9b8');
INSERT INTO events VALUES(17,1798739018597,'verdict',1,'p001','','pod.baseline','','pass: 470.0 GB/s among 8 GPUs','','','','pass','','73347e9fe2f4449a6740b5752c5924b5176c825e8bb6379fd5a4236ec0804833');
INSERT INTO events VALUES(18,1798739020430,'intent',1,'p001','p001-c01','compute.driver','compute.driver','install nvidia-driver-580-open=580.126.20-1ubuntu1, nvidia-dkms-580-open=580.126.20-1ubuntu1, libnvidia-nscq=580.126.20-1, nvidia-fabricmanager=580.126.20-1; held nvidia-driver-580-open nvidia-dkms-580-open libnvidia-nscq nvidia-fabricmanager; job f1ff07d77b944643-1-12-1','','','','','','0382e4c519b4435f2ba067fe21806f10ece301608acb90aeb5691e8707be00a8');
INSERT INTO events VALUES(19,1798739029848,'intent',1,'p001','p001-c01','compute.install','compute.motherboard','upload nvfw_DGX_241004.1.0.fwpkg; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; tasks ','','','','','','d4d961d5676f0f9522cad58d637bb7df654e572a1405f0c6593538492d874405');
INSERT INTO events VALUES(20,1798739034037,'intent',1,'p001','p001-c01','compute.install','compute.motherboard','follow the update that the BMC has accepted; accepted 202; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; task /redfish/v1/TaskService/Tasks/1; tasks ','','','','','','621a2962a99f62fdc7bbc56f72f252dbef8eb5ad69e9eaf934f938461e285999');
INSERT INTO events VALUES(21,1798739334834,'step',1,'p001','p001-c01','compute.driver','compute.driver','done','','','','done','','97ca30a1cd12e20039a75d4b072e72ca9966377cdd7a3171e9405cd84175def5');
INSERT INTO events VALUES(22,1798739449172,'step',1,'p001','p001-c01','compute.install','compute.motherboard','done','','','','done','','8c4c36834ad8051decf0401691f93113fee99cb64fb5008cc7ecf5bb4701ac6a');
INSERT INTO events VALUES(23,1798739462030,'intent',1,'p001','p001-c01','compute.install','compute.hmc','upload nvfw_HGX_DGXH100_241004.1.0.fwpkg; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; tasks 1@2026-12-31T17:43:53+00:00','','','','','','afc27b6e4bb9839ddbed0a43c0e2668ca07860439b44926b6513fb53bb35fa29');
INSERT INTO events VALUES(24,1798739466539,'intent',1,'p001','p001-c01','compute.install','compute.hmc','follow the update that the BMC has accepted; accepted 202; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; task /redfish/v1/TaskService/Tasks/2; tasks 1@2026-12-31T17:43:53+00:00','','','','','','9336b557a2404b827fdb6788c5928408265bc3a2bbb04715419590f193f5d413');
INSERT INTO events VALUES(25,1798740080662,'step',1,'p001','p001-c01','compute.install','compute.hmc','done','','','','done','','ee80429c223fa14bbe5eb22d45a6bf3abe1442150f86020e6cdc375d91994740');
INSERT INTO events VALUES(26,1798740093154,'intent',1,'p001','p001-c01','compute.shutdown','','reset the host: GracefulShutdown; host_reset 2026-12-30T17:37:07+00:00; reset_type GracefulShutdown','','','','','','bea4b431feba71f969678e79d1070dece140a5ac162cbd668bcdaf894c3e09c1');
INSERT INTO events VALUES(27,1798740159949,'step',1,'p001','p001-c01','compute.shutdown','','done','','','','done','','a28f31b5beb916f25a3ac2f428bed6688b0f5da4e3f311bfb1c2006d9f5c523e');
INSERT INTO events VALUES(28,1798740173233,'intent',1,'p001','p001-c01','compute.bmc_restart','','restart the BMC; bmc_version 23.11.21; boot ; entry_count 35','','','','','','8b8ae80658c18d0b852a9de36d9d6ebb374933a4e3c3c74b8ad0eba905669224');
INSERT INTO events VALUES(29,1798740434509,'step',1,'p001','p001-c01','compute.bmc_restart','','done','','','','done','','5c290f35fa92b716fbc5c8a7237200e057bae31023eecf05f9d91dd08338c24a');
INSERT INTO events VALUES(30,1798740443959,'intent',1,'p001','p001-c01','compute.boot','','reset the host: On; host_reset 2026-12-30T17:37:07+00:00; reset_type On','','','','','','f34a17d4d8605d46002535ad4550a7e1aeb016f2b3c24c6fcae47e663ca8e92b');
INSERT INTO events VALUES(31,1798740873698,'step',1,'p001','p001-c01','compute.boot','','done','','','','done','','57996cb029070c84c1f976844b23db0b8277f16ff137deec08aebfe7b4a379e2');
INSERT INTO events VALUES(32,1798740928577,'step',1,'p001','p001-c01','compute.gpus','','done','','','','done','','28b2612c350a9e2d5de6934437367d5e33c6344a7f677af289c51a3e30f85a47');
INSERT INTO events VALUES(33,1798740936694,'seen',1,'p001','p001-c01','','','BIOS, HostBIOS_0 01.01.03 -> 01.05.03; BMC, HostBMC_0 23.11.21 -> 24.09.17; HGX_FW_BMC_0 HGX-22.10-1-rc57 -> HGX-22.10-1-rc67; HGX_FW_FPGA_0 2.37 -> 2.53; HGX_FW_GPU_SXM_[1-8] 96.00.89.00.01 -> 96.00.A5.00.01; HGX_FW_NVSwitch_[0-3] 96.10.4A.00.01 -> 96.10.57.00.01; driver 580.105.08 -> 580.126.20','','','','rollout','','4a9aa75e900b32ca7cba628594389bcbb1f596460e25df2139b6e83f53fbf546');
INSERT INTO events VALUES(34,1798740936694,'verdict',1,'p001','p001-c01','compute.versions','','pass: compute.motherboard runs 24.09.17, 01.05.03; compute.hmc runs HGX-22.10-1-rc67, 96.00.A5.00.01, 96.10.57.00.01, 2.53; compute.driver runs 580.126.20','','','','pass','','bce528bf1e3e9693590ef8603100a83e3cd5afe43e3b7d941376888310f2e808');
INSERT INTO events VALUES(35,1798740938990,'verdict',1,'p001','p001-c01','compute.fabric_manager','','pass: 2 checks passed','','','','pass','','d1bd878b640d9a045443722b86760ad4a2f4e11c89e1bc1f477dafc123bc82c2');
INSERT INTO events VALUES(36,1798740939963,'intent',1,'p001','p001-c01','compute.health','','run dcgmi diag -r 2; job f1ff07d77b944643-1-19-1','','','','','','395bc26d34db0fb1dedb8e84e8fbd6a54d74990078dad2e2f2b3d5cd224aa58b');
INSERT INTO events VALUES(37,1798741062305,'verdict',1,'p001','p001-c01','compute.health','','pass: 8 GPUs healthy, 3 tests passed','','','','pass','','7a4d209ac08164bc365541c205c9664ad86f0dea2df65bb4d2a80226a0849294');
INSERT INTO events VALUES(38,1798741063428,'verdict',1,'p001','p001-c01','compute.link_state','','pass: 18 links on each of 8 GPUs at 26.562 GB/s; their counters are noted','','','','pass','','24e03214d064ed1ad6f5464a8ed1352838d19533f24098903e1ab6c3d78365db');
INSERT INTO events VALUES(39,1798741064324,'intent',1,'p001','','pod.bandwidth','','run the pod-wide test on 1 tray; hosts p001-c01; job f1ff07d77b944643-1-21-1; leader p001-c01','','','','','','733b1c9288c9fbf2d45d9d7f0f9de2ffc2b3509e2a576af67e58fbf5fe206f18');
INSERT INTO events VALUES(40,1798741248171,'verdict',1,'p001','','pod.bandwidth','','pass: 470.0 GB/s among 8 GPUs','','','','pass','','93dab8e57f30d2648c1fbf086ec56a3d4d49d1a437de166d4bdfbc6ce9fb0409');
INSERT INTO events VALUES(41,1798741249280,'verdict',1,'p001','p001-c01','compute.links','','pass: 18 links on each of 8 GPUs at 26.562 GB/s; no counter climbed','','','','pass','','35268d9643823bbb24ce065267a814ce5e3c5024b87f13aa3c2ec63ecb949d44');
INSERT INTO events VALUES(42,1798741255693,'intent',1,'p001','p001-c01','compute.stress','','run dcgmi diag -r targeted_power at 700 W; began 2026-12-31T18:20:55Z; job f1ff07d77b944643-1-23-1; power_limits 0=700 1=700 2=700 3=700 4=700 5=700 6=700 7=700; slowed 0=0 1=0 2=0 3=0 4=0 5=0 6=0 7=0','','','','','','fe674e9590c046113e8ef8498acc3f7e8a7fdf36ba6fc846cfffc87cd4c8c89c');
INSERT INTO events VALUES(43,1798741679147,'verdict',1,'p001','p001-c01','compute.stress','','pass: every GPU held 700 W or more and pulsed by about 35%, with no alarm; 525 W is the least','','','','pass','','3b7e7a661ea744f92bd40ce741fd68663cd90d77e0f6be0107ea2c60485fd688');
INSERT INTO events VALUES(44,1798741681837,'intent',1,'p001','','pod.return','','resume p001-c01; command scontrol update ''NodeName=p001-c01'' ''State=RESUME''','','','','','','5879f3fbc6837be37c9ba1f69850e80b8c4427533cfe94fd1606697496d656cc');
INSERT INTO events VALUES(45,1798741684228,'step',1,'p001','','pod.return','','done','','','','done','','da3eba47c06b890c51e0e5f1fd7e48e145c59eb6631572e49ff79e0f2fbdf5e8');
INSERT INTO events VALUES(46,1798741684228,'pod',1,'p001','','','','updated in 47m 38s','','','','updated','','33edcf98272f04a024646c0f4b7d401b257a259ad9e2a944c0c8e9221da5e19a');
INSERT INTO events VALUES(47,1798741684228,'wave',1,'','','','','after wave canary, performance on hgx-h100: undecided (0.0% slower over 1 pod; too few to rule out any loss)','','','','','','c7980e333765ae5e86be0af49e20a08b03c527bc9881ce17ce022f835592fded');
INSERT INTO events VALUES(48,1798741684228,'wave',1,'','','','','after wave canary, interruptions on hgx-h100: undecided (no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with)','','','','','','031e7459f9517e9d6a1202b9832cc3052ec193f0f6746af866ec489e5101bfb7');
INSERT INTO events VALUES(49,1798741684228,'rollout',1,'','','','','rollout new completed after 48m 4s, with 1 of 1 pod as planned','','','','completed','','5a44ebaa07448567daab633c70542185a5671197b03258d55e3b17363cc39fdc');
INSERT INTO events VALUES(50,1798741704148,'request',NULL,'','','hold','','p003: held; a pod that is half-way finishes, and none is taken','operator','a long job','','granted','p003','4c9e446e1df7ffd151a799aaa0765131aea6e8d932faeaf47422dcc2fe7e7633');
INSERT INTO events VALUES(51,1798741719770,'request',NULL,'','','unhold','','p003: no longer held','operator','','','granted','p003','b259c494c8b72f80458a8f7db94829a6d7f01863b9802e0f5b611379b6abd67f');
INSERT INTO events VALUES(52,1798741744814,'seen',NULL,'p002','p002-c01','','','first read, with serial 1162135813607','','','','found','','6ff117ca8cbab58190ac8e6b16dd7c4aef0bed508c40ef2bbe14803bc8aaa09d');
INSERT INTO events VALUES(53,1798741775632,'seen',NULL,'p003','p003-c01','','','first read, with serial 1677433459474','','','','found','','e09ebec740b823ebd2ac1b5a5206271f9357c18224ffbeb54a88cc12cb5ae985');
INSERT INTO events VALUES(54,1798741831125,'request',2,'','','apply','','rollout new-2 starts: 1 pod, plan b4bdb315f490067b by operator','operator','','','granted','','074a0bf3b0ed8f19fb22386b34b241483cd6ec152098c091f474bcd62126d08c');
INSERT INTO events VALUES(55,1798741831125,'wave',2,'','','','','wave 1 of 1, canary, opens','','','','','','edf25dc3bf67e698b406404d6a8e17cde44e734426afd1c8ac42783009f90edc');
INSERT INTO events VALUES(56,1798741831125,'pod',2,'p002','','','','staging','','','','staging','','a2e7ee873e16d4aab6cea2af1c5d1d9907542e38316682fdd48a6a8f0a323b33');
INSERT INTO events VALUES(57,1798741843486,'verdict',2,'p002','p002-c01','compute.before','','pass: 8 GPUs healthy, 0 tests passed','','','','pass','','b6417d54dd8837079e84abcf38f968d98df007ae85f9daee13f062fa6dcffbe5');
INSERT INTO events VALUES(58,1798741850173,'verdict',2,'p002','','pod.before','','pass: no alarm among 6 sensors of 1 device','','','','pass','','5be2f22f90b866baf87367d0eee83c224332820c14b9a26bf11f8f1594b96391');
INSERT INTO events VALUES(59,1798741851564,'step',2,'p002','p002-c01','compute.check','compute.motherboard','done','','','','done','','0834987e528ec9d4fc045484face24ae7a1192f3ebb1ed18cf48db39c98d9043');
INSERT INTO events VALUES(60,1798741851564,'step',2,'p002','p002-c01','compute.check','compute.hmc','done','','','','done','','0c037b961d3b5fe8a3118bf9adae7ad1ca0ec464ccd5bc5530ea10528c930f40');
INSERT INTO events VALUES(61,1798741851564,'pod',2,'p002','','','','staged','','','','staged','','b9d193f24000b4b4e697c479f7b88f9bcb21f3b3b39234e144eaf5e02fb04bd2');
INSERT INTO events VALUES(62,1798741851564,'pod',2,'p002','','','','draining','','','','draining','','1ebe081dad0041e1f5c2a3a11ced1f88bf5ea19fb54561c14057be2cdffb69fd');
INSERT INTO events VALUES(63,1798741853510,'intent',2,'p002','','pod.drain','','drain p002-c01; command scontrol update ''NodeName=p002-c01'' ''State=DRAIN'' ''Reason=podwave: updating p002''','','','','','','63c02a7cdbdc74d8575c0b729e86e0989a739f8b348a91ee95c69d6b5d048bcc');
CREATE INDEX devices_by_pod ON devices (pod);
CREATE INDEX planned_pods_by_pod ON planned_pods (pod);
CREATE INDEX planned_versions_by_change ON planned_versions (rollout, change);
CREATE INDEX open_requests ON requests (id) WHERE done_at IS NULL;
CREATE INDEX open_visits ON visits (id) WHERE closed_at IS NULL;
CREATE INDEX visits_by_pod ON visits (rollout, position);
CREATE INDEX verdicts_by_device ON verdicts (device) WHERE device != '';
CREATE INDEX verdicts_by_pod ON verdicts (pod) WHERE device = '';
CREATE INDEX verdicts_by_rollout ON verdicts (rollout);
CREATE INDEX memory_readings ON verdicts (id, at, rollout, serial, device, remapped_rows, uncorrected_errors, host_errors)
  WHERE coalesce(remapped_rows, uncorrected_errors, host_errors) IS NOT NULL;
CREATE INDEX stress_readings ON verdicts (rollout, at, pod, held_watts) WHERE held_watts IS NOT NULL;
CREATE INDEX sightings_by_device ON sightings (device, id);
CREATE INDEX sightings_by_serial ON sightings (serial) WHERE serial != '';
CREATE INDEX headlines ON events (id) WHERE kind != 'intent' AND kind != 'step' AND kind != 'verdict' AND kind != 'seen';
CREATE INDEX events_by_pod ON events (pod);
CREATE INDEX events_by_time ON events (at);
CREATE VIEW audit_devices AS
SELECT devices.name AS device, pod, role, platform, devices.gpus, is_listed
FROM devices JOIN pods ON pods.name = pod;
CREATE VIEW audit_labels AS
SELECT pod, key, value FROM labels;
CREATE VIEW audit_rollouts AS
SELECT name AS rollout, release, purpose, digest AS plan, author, applied_by, state AS outcome,
  strftime('%Y-%m-%dT%H:%M:%fZ', started_at / 1e3, 'unixepoch') AS started_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', ended_at / 1e3, 'unixepoch') AS ended_at
FROM plans JOIN rollouts ON id = plans.rollout;
CREATE VIEW audit_pods AS
SELECT plans.name AS rollout, pod, platform, gpus, planned_waves.name AS wave, state AS outcome, touched,
  strftime('%Y-%m-%dT%H:%M:%fZ', drained_at / 1e3, 'unixepoch') AS drained_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', emptied_at / 1e3, 'unixepoch') AS emptied_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', returned_at / 1e3, 'unixepoch') AS returned_at,
  (returned_at - emptied_at) / 1e3 AS pod_time_s, staging_ms / 1e3 AS staging_s, note
FROM rollout_pods JOIN planned_pods USING (rollout, position) JOIN planned_waves USING (rollout, wave)
  JOIN plans USING (rollout);
CREATE VIEW audit_steps AS
SELECT plans.name AS rollout, pod, visits.id AS visit, visits.kind AS visit_kind, device, steps.name AS step,
  steps.kind, component, state AS outcome, attempt AS attempts,
  strftime('%Y-%m-%dT%H:%M:%fZ', started_at / 1e3, 'unixepoch') AS started_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', ended_at / 1e3, 'unixepoch') AS ended_at,
  (ended_at - started_at) / 1e3 AS took_s, takes_ms / 1e3 AS usual_s, note
FROM visits JOIN planned_pods USING (rollout, position) JOIN plans USING (rollout)
  CROSS JOIN steps
  LEFT JOIN planned_changes ON planned_changes.rollout = visits.rollout AND planned_changes.change = steps.change
WHERE steps.id >= visits.id << 24 AND steps.id < (visits.id + 1) << 24;
CREATE VIEW audit_events AS
SELECT id, strftime('%Y-%m-%dT%H:%M:%fZ', at / 1e3, 'unixepoch') AS at, kind, plans.name AS rollout, pod, device,
  step, component, outcome, text, person, reason, ticket, named_pods, hash
FROM events LEFT JOIN plans USING (rollout);
CREATE VIEW audit_versions AS
SELECT device, pod, serial, entry.key AS entry, entry.value AS version,
  strftime('%Y-%m-%dT%H:%M:%fZ', first_seen_at / 1e3, 'unixepoch') AS first_seen_at,
  strftime('%Y-%m-%dT%H:%M:%fZ', last_seen_at / 1e3, 'unixepoch') AS last_seen_at,
  origin, plans.name AS rollout
FROM sightings JOIN inventories ON inventories.id = inventory CROSS JOIN json_each(entries) AS entry
  LEFT JOIN plans USING (rollout);
CREATE VIEW audit_verdicts AS
SELECT id, strftime('%Y-%m-%dT%H:%M:%fZ', at / 1e3, 'unixepoch') AS at, plans.name AS rollout, gate, step, platform,
  pod, device, serial, kind AS outcome, fault, detail
FROM verdicts LEFT JOIN plans USING (rollout);
CREATE VIEW audit_quarantines AS
SELECT pod, coalesce(device, '') AS device, serial, reason,
  strftime('%Y-%m-%dT%H:%M:%fZ', since / 1e3, 'unixepoch') AS since,
  strftime('%Y-%m-%dT%H:%M:%fZ', lifted_at / 1e3, 'unixepoch') AS lifted_at, validated
FROM quarantines;
CREATE VIEW audit_interruptions AS
SELECT strftime('%Y-%m-%dT%H:%M:%fZ', at / 1e3, 'unixepoch') AS at, pod, device, job FROM interruption_log;
CREATE UNIQUE INDEX inventories_by_content ON inventories (entries, traits, obstacles, inactive, staged, software_ids);
CREATE TRIGGER verdicts_are_not_changed BEFORE UPDATE ON verdicts
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER verdicts_are_not_deleted BEFORE DELETE ON verdicts
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER plans_are_not_changed BEFORE UPDATE ON plans
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER plans_are_not_deleted BEFORE DELETE ON plans
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER events_are_not_changed BEFORE UPDATE ON events
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE TRIGGER events_are_not_deleted BEFORE DELETE ON events
  BEGIN SELECT RAISE(ABORT, 'history is append-only'); END;
CREATE VIEW audit_figures AS
SELECT verdicts.id AS verdict, figure.value ->> 0 AS name, figure.value ->> 1 AS value, figure.value ->> 2 AS least,
  figure.value ->> 3 AS most
FROM verdicts JOIN json_each(figures) AS figure;
COMMIT;
PRAGMA application_id = 1886348407;
PRAGMA user_version = 1;
