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
INSERT INTO site VALUES(1,'lab',300,1798731049000,'168761723bda3831103d93e3f32fcac866e5e1f8eeb5bb34945f5dd5f7990462',0,NULL,NULL,NULL);
CREATE TABLE fleet_files (
  path TEXT PRIMARY KEY,
  sha256 TEXT NOT NULL
) STRICT;
INSERT INTO fleet_files VALUES('fleet.yaml','3709b393b1deea5b8304827a4b02dfd9ba668043db00d01c8c22be9ad60dbb83');
CREATE TABLE pods (
  name TEXT PRIMARY KEY,
  platform TEXT NOT NULL,
  gpus INTEGER NOT NULL,
  state TEXT NOT NULL,
  listed_at INTEGER NOT NULL,
  dropped_at INTEGER
) STRICT, WITHOUT ROWID;
INSERT INTO pods VALUES('p001','hgx-h100',8,'active',1798731203217,NULL);
INSERT INTO pods VALUES('p002','hgx-h100',8,'active',1798731203217,NULL);
INSERT INTO pods VALUES('p003','hgx-h100',8,'active',1798731203217,NULL);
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
INSERT INTO plans VALUES(1,'new','ee3bc1622f203e9b','new','update','operator','operator','{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T15:33:46Z","seed":"0","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2743105,"pod_time_p50_ms":2731258,"pod_time_p90_ms":2731258,"gpu_time_out_ms":21850070,"wave_starts_ms":[0]},"targets":[],"previous":[],"changes":[],"pods":[{"name":"p001","platform":"hgx-h100","wave":0,"gpus":8,"devices":[],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{}}',replace('{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T15:33:46Z","seed":"3859200264","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2743105,"pod_time_p50_ms":2731258,"pod_time_p90_ms":2731258,"gpu_time_out_ms":21850070,"wave_starts_ms":[0]},"targets":[{"release":"new","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["24.09.17"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.05.03"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab/nvfw_DGX_241004.1.0.fwpkg","sha256":"dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab","origin":"/srv/site/releases/images/nvfw_DGX_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc67"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.A5.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.57.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.53"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef/nvfw_HGX_DGXH100_241004.1.0.fwpkg","sha256":"c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.126.20"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.126.20-1ubuntu1","nvidia-dkms-580-open=580.126.20-1ubuntu1","libnvidia-nscq=580.126.20-1","nvidia-fabricmanager=580.126.20-1"],"downgrade":false,"external":false,"included_from":""}],"previous":[{"release":"old","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["23.11.21"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.01.03"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24/nvfw_DGX_231215.1.0.fwpkg","sha256":"89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24","origin":"/srv/site/releases/images/nvfw_DGX_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc57"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.89.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.4A.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.37"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd/nvfw_HGX_DGXH100_231215.1.0.fwpkg","sha256":"f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.105.08"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.105.08-1ubuntu1","nvidia-dkms-580-open=580.105.08-1ubuntu1","libnvidia-nscq=580.105.08-1","nvidia-fabricmanager=580.105.08-1"],"downgrade":false,"external":false,"included_from":""}],"changes":[{"target":0,"found":["23.11.21","01.01.03"],"way_back":0,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":1,"found":["HGX-22.10-1-rc57","96.00.89.00.01","96.10.4A.00.01","2.37"],"way_back":1,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":2,"found":["580.105.08"],"way_back":2,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""}],"pods":[{"name":"p001","platform":"hgx-h100","wave":0,"gpus":8,"devices":[{"name":"p001-c01","serial":"1413831305104","changes":[0,1,2]}],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[{"path":"/srv/site/releases/new.yaml","sha256":"8f91788efc9b999381baa6c7e7f63825173f0e312be7488f58b40d8c28f0c88e"},{"path":"/srv/site/releases/old.yaml","sha256":"6cca10ffcba537fafd1513000067a2717547a2fafc3a8e2fec7499fdb5e94fb1"}],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{"hgx-h100":"{\"format\":\"1\",\"name\":\"hgx-h100\",\"rehearsed_as\":\"hgx-h100\",\"description\":\"NVIDIA DGX H100: one server of 8 GPUs on an HGX baseboard, with an AMI BMC\",\"evidence\":\"Inventory, resets and nvidia-smi: captures of real machines. The push: the source of NVIDIA''s updater. What activates each part: an operator''s report. Times and the least bandwidth: our own model. No update has run on a real server.\",\"roles\":{\"compute\":{\"count\":\"1\",\"gpus\":{\"count\":\"8\",\"watts\":\"700\",\"links\":\"18\",\"link_speed\":\"26.562GB/s\",\"least_bandwidth\":\"300GB/s\"},\"probes\":[\"redfish.inventory\",\"host.inventory\",\"nvidia.domain\"],\"with\":{\"login\":\"session\"},\"components\":{\"motherboard\":{\"inventory\":\"HostBMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"bmc\",\"targets\":\"none\"}},\"hmc\":{\"inventory\":\"HGX_FW_BMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"baseboard\",\"targets\":\"/redfish/v1/UpdateService/FirmwareInventory/HGX_0\"}},\"driver\":{\"inventory\":\"driver\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"services\":\"nvidia-dcgm-exporter nvidia-dcgm nvidia-fabricmanager nvidia-persistenced\",\"dkms\":\"nvidia\",\"family\":\"nvidia-* libnvidia-* cuda-drivers* kmod-nvidia-* xserver-xorg-video-nvidia-*\",\"matched\":\"nvidia-fabric*manager* libnvidia-nscq* libnvidia-compute* nvidia-driver-cuda-libs\",\"stream\":\"nvidia-driver:{branch}-open\"}},\"packages\":{\"inventory\":\"package/*\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"family\":\"linux-image-* linux-headers-* linux-modules-* kernel kernel-* datacenter-gpu-manager* nvidia-container-* libnvidia-container* libnccl* mft\"}}}}},\"steps\":{\"compute\":{\"before\":{\"op\":\"nvidia.gpu_state\",\"gate\":\"before\",\"live\":\"true\",\"takes\":\"2s\"},\"check\":{\"op\":\"nvidia.check_package\",\"each\":[\"motherboard\",\"hmc\"],\"after\":[\"pod.before\"],\"live\":\"true\"},\"install\":{\"op\":\"redfish.update\",\"each\":[\"motherboard\",\"hmc\"],\"serial\":\"true\",\"after\":[\"check\",\"pod.baseline\"],\"takes\":[\"7m\",\"11m\"],\"deadline\":\"45m\",\"upload\":\"16Mbit/s\",\"upload_takes\":\"1m\"},\"packages\":{\"op\":\"packages.install\",\"each\":[\"packages\"],\"after\":[\"pod.baseline\"],\"takes\":\"3m\",\"deadline\":\"30m\"},\"driver\":{\"op\":\"packages.install\",\"each\":[\"driver\"],\"after\":[\"packages\"],\"takes\":\"5m\",\"deadline\":\"30m\"},\"modules\":{\"op\":\"packages.modules\",\"each\":[\"packages\"],\"unless\":[\"driver\"],\"after\":[\"driver\"],\"takes\":\"2m\",\"deadline\":\"30m\"},\"shutdown\":{\"op\":\"redfish.shutdown\",\"when\":[\"install\",\"packages\",\"driver\"],\"after\":[\"install\",\"modules\"],\"takes\":\"1m\",\"deadline\":\"10m\"},\"bmc_restart\":{\"op\":\"redfish.restart_bmc\",\"changed\":[\"motherboard\"],\"after\":[\"shutdown\"],\"takes\":\"3m\",\"deadline\":\"15m\"},\"boot\":{\"op\":\"redfish.power_on\",\"when\":[\"shutdown\"],\"after\":[\"bmc_restart\"],\"takes\":\"7m\",\"deadline\":\"20m\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"gpus\":{\"op\":\"nvidia.await_gpus\",\"when\":[\"boot\"],\"after\":[\"boot\"],\"takes\":\"1m\",\"deadline\":\"15m\"},\"versions\":{\"op\":\"device.inventory\",\"gate\":\"versions\",\"after\":[\"gpus\"],\"takes\":\"2s\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"fabric_manager\":{\"op\":\"nvidia.fabric_manager\",\"gate\":\"health\",\"after\":[\"versions\"],\"takes\":\"1s\"},\"health\":{\"op\":\"nvidia.health\",\"gate\":\"health\",\"after\":[\"fabric_manager\"],\"takes\":\"2m\",\"deadline\":\"15m\",\"with\":{\"dcgm\":\"2\"}},\"link_state\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"health\"],\"takes\":\"1s\"},\"links\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"pod.bandwidth\"],\"takes\":\"1s\"},\"stress\":{\"op\":\"nvidia.stress\",\"gate\":\"stress\",\"after\":[\"links\"],\"deadline\":\"10m\"}},\"pod\":{\"before\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"live\":\"true\",\"ahead_only\":\"true\",\"takes\":\"3s\"},\"ready\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"takes\":\"3s\"},\"baseline\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"performance\",\"after\":[\"ready\"],\"takes\":\"3m\",\"deadline\":\"10m\",\"retries\":\"0\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}},\"bandwidth\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"links\",\"after\":[\"compute.link_state\"],\"takes\":\"3m\",\"deadline\":\"15m\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}}}}}\n"},"id":"ee3bc1622f203e9b"}\012','\012',char(10)));
INSERT INTO plans VALUES(2,'new-2','5a5d99ac578f229c','new','update','operator','operator','{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T16:26:56Z","seed":"0","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2732862,"pod_time_p50_ms":2721043,"pod_time_p90_ms":2721043,"gpu_time_out_ms":21768350,"wave_starts_ms":[0]},"targets":[],"previous":[],"changes":[],"pods":[{"name":"p002","platform":"hgx-h100","wave":0,"gpus":8,"devices":[],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{}}',replace('{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T16:26:56Z","seed":"2866656503","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2732862,"pod_time_p50_ms":2721043,"pod_time_p90_ms":2721043,"gpu_time_out_ms":21768350,"wave_starts_ms":[0]},"targets":[{"release":"new","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["24.09.17"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.05.03"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab/nvfw_DGX_241004.1.0.fwpkg","sha256":"dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab","origin":"/srv/site/releases/images/nvfw_DGX_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc67"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.A5.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.57.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.53"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef/nvfw_HGX_DGXH100_241004.1.0.fwpkg","sha256":"c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.126.20"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.126.20-1ubuntu1","nvidia-dkms-580-open=580.126.20-1ubuntu1","libnvidia-nscq=580.126.20-1","nvidia-fabricmanager=580.126.20-1"],"downgrade":false,"external":false,"included_from":""}],"previous":[{"release":"old","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["23.11.21"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.01.03"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24/nvfw_DGX_231215.1.0.fwpkg","sha256":"89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24","origin":"/srv/site/releases/images/nvfw_DGX_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc57"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.89.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.4A.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.37"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd/nvfw_HGX_DGXH100_231215.1.0.fwpkg","sha256":"f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.105.08"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.105.08-1ubuntu1","nvidia-dkms-580-open=580.105.08-1ubuntu1","libnvidia-nscq=580.105.08-1","nvidia-fabricmanager=580.105.08-1"],"downgrade":false,"external":false,"included_from":""}],"changes":[{"target":0,"found":["23.11.21","01.01.03"],"way_back":0,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":1,"found":["HGX-22.10-1-rc57","96.00.89.00.01","96.10.4A.00.01","2.37"],"way_back":1,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":2,"found":["580.105.08"],"way_back":2,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""}],"pods":[{"name":"p002","platform":"hgx-h100","wave":0,"gpus":8,"devices":[{"name":"p002-c01","serial":"1162135813607","changes":[0,1,2]}],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[{"path":"/srv/site/releases/new.yaml","sha256":"8f91788efc9b999381baa6c7e7f63825173f0e312be7488f58b40d8c28f0c88e"},{"path":"/srv/site/releases/old.yaml","sha256":"6cca10ffcba537fafd1513000067a2717547a2fafc3a8e2fec7499fdb5e94fb1"}],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{"hgx-h100":"{\"format\":\"1\",\"name\":\"hgx-h100\",\"rehearsed_as\":\"hgx-h100\",\"description\":\"NVIDIA DGX H100: one server of 8 GPUs on an HGX baseboard, with an AMI BMC\",\"evidence\":\"Inventory, resets and nvidia-smi: captures of real machines. The push: the source of NVIDIA''s updater. What activates each part: an operator''s report. Times and the least bandwidth: our own model. No update has run on a real server.\",\"roles\":{\"compute\":{\"count\":\"1\",\"gpus\":{\"count\":\"8\",\"watts\":\"700\",\"links\":\"18\",\"link_speed\":\"26.562GB/s\",\"least_bandwidth\":\"300GB/s\"},\"probes\":[\"redfish.inventory\",\"host.inventory\",\"nvidia.domain\"],\"with\":{\"login\":\"session\"},\"components\":{\"motherboard\":{\"inventory\":\"HostBMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"bmc\",\"targets\":\"none\"}},\"hmc\":{\"inventory\":\"HGX_FW_BMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"baseboard\",\"targets\":\"/redfish/v1/UpdateService/FirmwareInventory/HGX_0\"}},\"driver\":{\"inventory\":\"driver\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"services\":\"nvidia-dcgm-exporter nvidia-dcgm nvidia-fabricmanager nvidia-persistenced\",\"dkms\":\"nvidia\",\"family\":\"nvidia-* libnvidia-* cuda-drivers* kmod-nvidia-* xserver-xorg-video-nvidia-*\",\"matched\":\"nvidia-fabric*manager* libnvidia-nscq* libnvidia-compute* nvidia-driver-cuda-libs\",\"stream\":\"nvidia-driver:{branch}-open\"}},\"packages\":{\"inventory\":\"package/*\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"family\":\"linux-image-* linux-headers-* linux-modules-* kernel kernel-* datacenter-gpu-manager* nvidia-container-* libnvidia-container* libnccl* mft\"}}}}},\"steps\":{\"compute\":{\"before\":{\"op\":\"nvidia.gpu_state\",\"gate\":\"before\",\"live\":\"true\",\"takes\":\"2s\"},\"check\":{\"op\":\"nvidia.check_package\",\"each\":[\"motherboard\",\"hmc\"],\"after\":[\"pod.before\"],\"live\":\"true\"},\"install\":{\"op\":\"redfish.update\",\"each\":[\"motherboard\",\"hmc\"],\"serial\":\"true\",\"after\":[\"check\",\"pod.baseline\"],\"takes\":[\"7m\",\"11m\"],\"deadline\":\"45m\",\"upload\":\"16Mbit/s\",\"upload_takes\":\"1m\"},\"packages\":{\"op\":\"packages.install\",\"each\":[\"packages\"],\"after\":[\"pod.baseline\"],\"takes\":\"3m\",\"deadline\":\"30m\"},\"driver\":{\"op\":\"packages.install\",\"each\":[\"driver\"],\"after\":[\"packages\"],\"takes\":\"5m\",\"deadline\":\"30m\"},\"modules\":{\"op\":\"packages.modules\",\"each\":[\"packages\"],\"unless\":[\"driver\"],\"after\":[\"driver\"],\"takes\":\"2m\",\"deadline\":\"30m\"},\"shutdown\":{\"op\":\"redfish.shutdown\",\"when\":[\"install\",\"packages\",\"driver\"],\"after\":[\"install\",\"modules\"],\"takes\":\"1m\",\"deadline\":\"10m\"},\"bmc_restart\":{\"op\":\"redfish.restart_bmc\",\"changed\":[\"motherboard\"],\"after\":[\"shutdown\"],\"takes\":\"3m\",\"deadline\":\"15m\"},\"boot\":{\"op\":\"redfish.power_on\",\"when\":[\"shutdown\"],\"after\":[\"bmc_restart\"],\"takes\":\"7m\",\"deadline\":\"20m\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"gpus\":{\"op\":\"nvidia.await_gpus\",\"when\":[\"boot\"],\"after\":[\"boot\"],\"takes\":\"1m\",\"deadline\":\"15m\"},\"versions\":{\"op\":\"device.inventory\",\"gate\":\"versions\",\"after\":[\"gpus\"],\"takes\":\"2s\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"fabric_manager\":{\"op\":\"nvidia.fabric_manager\",\"gate\":\"health\",\"after\":[\"versions\"],\"takes\":\"1s\"},\"health\":{\"op\":\"nvidia.health\",\"gate\":\"health\",\"after\":[\"fabric_manager\"],\"takes\":\"2m\",\"deadline\":\"15m\",\"with\":{\"dcgm\":\"2\"}},\"link_state\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"health\"],\"takes\":\"1s\"},\"links\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"pod.bandwidth\"],\"takes\":\"1s\"},\"stress\":{\"op\":\"nvidia.stress\",\"gate\":\"stress\",\"after\":[\"links\"],\"deadline\":\"10m\"}},\"pod\":{\"before\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"live\":\"true\",\"ahead_only\":\"true\",\"takes\":\"3s\"},\"ready\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"takes\":\"3s\"},\"baseline\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"performance\",\"after\":[\"ready\"],\"takes\":\"3m\",\"deadline\":\"10m\",\"retries\":\"0\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}},\"bandwidth\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"links\",\"after\":[\"compute.link_state\"],\"takes\":\"3m\",\"deadline\":\"15m\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}}}}}\n"},"id":"5a5d99ac578f229c"}\012','\012',char(10)));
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
INSERT INTO controller_starts VALUES(1798731296690);
INSERT INTO controller_starts VALUES(1798734642441);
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
INSERT INTO requests VALUES(1,1,'{"verb":"start","urgent":false,"stepwise":false,"approvals_given":false}','operator','the first server','CHG-1',1798731299090,'rollout new starts: 1 pod, plan ee3bc1622f203e9b by operator',0);
INSERT INTO requests VALUES(2,NULL,'{"verb":"hold","pods":["p003"]}','operator','a long job','',1798734314443,'p003: held; a pod that is half-way finishes, and none is taken',0);
INSERT INTO requests VALUES(3,NULL,'{"verb":"unhold","pods":["p003"]}','operator','','',1798734355800,'p003: no longer held',0);
INSERT INTO requests VALUES(4,2,'{"verb":"start","urgent":false,"stepwise":false,"approvals_given":false}','operator','','',1798734645829,'rollout new-2 starts: 1 pod, plan 5a5d99ac578f229c by operator',0);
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
INSERT INTO rollouts VALUES(1,'completed',1798731299090,1798734265934,0,1798731299090,NULL,NULL,'',0,0,0,0,'[]',NULL,'[{"gate":"performance","name":"","platform":"hgx-h100","kind":"undecided","fault":"","detail":"0.0% slower over 1 pod; too few to rule out any loss","figures":[["pods",1E0],["loss_percent",0E0]]},{"gate":"interruptions","name":"","platform":"hgx-h100","kind":"undecided","fault":"","detail":"no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with","figures":[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]}]',0,NULL,'',0);
INSERT INTO rollouts VALUES(2,'running',1798734645829,NULL,0,1798734645829,NULL,NULL,'',0,0,0,0,'[]',NULL,'[]',0,NULL,'',0);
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
INSERT INTO rollout_pods VALUES(1,0,0,'updated',1798734265934,1,27453,1798731326543,1798731332784,1798734265934,1,0,0,'',0,2978800,470.0,470.0,NULL,0,'','',0);
INSERT INTO rollout_pods VALUES(2,0,0,'draining',1798734700669,0,54840,1798734700669,NULL,NULL,0,0,0,'',0,2978800,NULL,NULL,NULL,0,'','',0);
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
INSERT INTO visits VALUES(1,1,0,'update',1798731299090,1,NULL,1798734265934,'[]','[]');
INSERT INTO visits VALUES(2,2,0,'update',1798734645829,1,NULL,NULL,'[]','[]');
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
INSERT INTO steps VALUES(16777216,'compute.survey','check','p001-c01',NULL,0,'[]','done',1,0,0,1798731299090,1798731309076,NULL,NULL,'','','{"entries HGX_FW_GPU_SXM_*":8E0,"entries HGX_FW_NVSwitch_*":4E0}');
INSERT INTO steps VALUES(16777217,'compute.before','check','p001-c01',NULL,2000,'[]','done',1,0,0,1798731309076,1798731316619,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777218,'pod.before','check',NULL,NULL,3000,'[]','done',1,0,0,1798731309076,1798731325584,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777219,'compute.check','stage','p001-c01',0,0,'[2]','done',1,0,0,1798731325584,1798731326543,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777220,'compute.check','stage','p001-c01',1,0,'[2]','done',1,0,0,1798731325584,1798731326543,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777221,'pod.admitted','join',NULL,NULL,0,'[1,3,4]','done',0,0,0,NULL,1798731326543,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777222,'pod.drain','handover',NULL,NULL,0,'[5]','done',1,0,1,1798731326543,1798731330383,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777223,'pod.empty','handover',NULL,NULL,0,'[6]','done',1,0,0,1798731330383,1798731332784,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777224,'pod.ready','check',NULL,NULL,3000,'[7]','done',1,0,0,1798731332784,1798731342150,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777225,'pod.baseline','check',NULL,NULL,180000,'[8]','done',1,0,1,1798731342150,1798731527462,NULL,NULL,'','','{"bandwidth":4.7E2,"gpus":8E0}');
INSERT INTO steps VALUES(16777226,'compute.install','install','p001-c01',0,420000,'[7,9]','done',1,0,1,1798731527462,1798731966589,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777227,'compute.install','install','p001-c01',1,660000,'[10]','done',1,0,1,1798731966589,1798732601852,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777228,'compute.driver','install','p001-c01',2,300000,'[7,9]','done',1,0,1,1798731527462,1798731846640,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777229,'compute.shutdown','activate','p001-c01',NULL,60000,'[10,11,12]','done',1,0,1,1798732601852,1798732684858,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777230,'compute.bmc_restart','activate','p001-c01',NULL,180000,'[13]','done',1,0,1,1798732684858,1798732973811,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777231,'compute.boot','activate','p001-c01',NULL,420000,'[14]','done',1,0,1,1798732973811,1798733418476,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777232,'compute.gpus','activate','p001-c01',NULL,60000,'[15]','done',1,0,0,1798733418476,1798733475080,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777233,'compute.versions','check','p001-c01',NULL,2000,'[16]','done',1,0,0,1798733475080,1798733486802,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777234,'compute.fabric_manager','check','p001-c01',NULL,1000,'[17]','done',1,0,0,1798733486802,1798733494306,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777235,'compute.health','check','p001-c01',NULL,120000,'[18]','done',1,0,1,1798733494306,1798733620779,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777236,'compute.link_state','check','p001-c01',NULL,1000,'[19]','done',1,0,0,1798733620779,1798733624682,NULL,NULL,'','','{"gpu0.link_counters_read":1E0,"gpu1.link_counters_read":1E0,"gpu2.link_counters_read":1E0,"gpu3.link_counters_read":1E0,"gpu4.link_counters_read":1E0,"gpu5.link_counters_read":1E0,"gpu6.link_counters_read":1E0,"gpu7.link_counters_read":1E0}');
INSERT INTO steps VALUES(16777237,'pod.bandwidth','check',NULL,NULL,180000,'[7,20]','done',1,0,1,1798733624682,1798733812741,NULL,NULL,'','','{"bandwidth":4.7E2,"gpus":8E0}');
INSERT INTO steps VALUES(16777238,'compute.links','check','p001-c01',NULL,1000,'[7,21]','done',1,0,0,1798733812741,1798733817123,NULL,NULL,'','','{"gpu0.link_counters_read":1E0,"gpu1.link_counters_read":1E0,"gpu2.link_counters_read":1E0,"gpu3.link_counters_read":1E0,"gpu4.link_counters_read":1E0,"gpu5.link_counters_read":1E0,"gpu6.link_counters_read":1E0,"gpu7.link_counters_read":1E0}');
INSERT INTO steps VALUES(16777239,'compute.stress','check','p001-c01',NULL,420000,'[22]','done',1,0,1,1798733830239,1798734254137,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777240,'pod.validated','join',NULL,NULL,0,'[23]','done',0,0,0,NULL,1798734254137,NULL,NULL,'','','');
INSERT INTO steps VALUES(16777241,'pod.return','handover',NULL,NULL,0,'[24]','done',1,0,1,1798734254137,1798734265934,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554432,'compute.survey','check','p002-c01',NULL,0,'[]','done',1,0,0,1798734645829,1798734671904,NULL,NULL,'','','{"entries HGX_FW_GPU_SXM_*":8E0,"entries HGX_FW_NVSwitch_*":4E0}');
INSERT INTO steps VALUES(33554433,'compute.before','check','p002-c01',NULL,2000,'[]','done',1,0,0,1798734671904,1798734683332,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554434,'pod.before','check',NULL,NULL,3000,'[]','done',1,0,0,1798734671904,1798734693417,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554435,'compute.check','stage','p002-c01',0,0,'[2]','done',1,0,0,1798734693417,1798734700669,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554436,'compute.check','stage','p002-c01',1,0,'[2]','done',1,0,0,1798734693417,1798734700669,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554437,'pod.admitted','join',NULL,NULL,0,'[1,3,4]','done',0,0,0,NULL,1798734700669,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554438,'pod.drain','handover',NULL,NULL,0,'[5]','done',1,0,1,1798734700669,1798734706445,NULL,NULL,'','','');
INSERT INTO steps VALUES(33554439,'pod.empty','handover',NULL,NULL,0,'[6]','running',1,0,0,1798734706445,NULL,1804005106445,NULL,'','','');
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
INSERT INTO verdicts VALUES(1,1798731316619,1,'before','compute.before','hgx-h100','p001','p001-c01','1413831305104','pass','','8 GPUs healthy, 0 tests passed','[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]',0.0,0.0,0.0,NULL,X'28b52ffd602005950c0036d74421304fab03336b44b22f97b6fe4b09ea9f31444a91d2fa89836614f4106960400fe639003a003d00f0cd79bab626545b4456d89b66bd33724b46a9ee9a5c2e3a8a5dee99e3c2a99a23f3d5eed1c5196c09b359d2c39f1529697b9d5663cd81ca08cac377e29e95d92c889dfd7bb1c05c64facc48f516b75ccb79599693583de592adb6b1c49a40779adca51ac65e6745c23b579a62a35bb4c0c602521f0723c4b1f41f539834b2d9ca383028201810681c87dddf9d0e8ad8e55df3a282a2467291c4064589a2e4d09eaaaa87d39b20d7e3389192c2d8e4ae8d89248d04213900a68433aef24502f621fb905decc8bbeca791fe36e70ce9a71155ca90b4392f00ba499956c611c1da83c2a58c6c16da87cde99932207082098c551d70a2e52474dd1a5a2c585334bb82324743a242448f42190d15023d32ca5928ad6888e70035a0958b11721c76532527b53ad60e441901a540808a0c6e0733e20055046319408b8f29c64b264cefa134029a972f295d8cd48b48c3406d84615e16aac653404a05508da6f10c40eef08147d1b27b51');
INSERT INTO verdicts VALUES(2,1798731325584,1,'before','pod.before','hgx-h100','p001','','','pass','','no alarm among 6 sensors of 1 device','[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]',NULL,NULL,NULL,NULL,X'28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');
INSERT INTO verdicts VALUES(3,1798731342150,1,'before','pod.ready','hgx-h100','p001','','','pass','','no alarm among 6 sensors of 1 device','[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]',NULL,NULL,NULL,NULL,X'28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');
INSERT INTO verdicts VALUES(4,1798731527462,1,'performance','pod.baseline','hgx-h100','p001','','','pass','','470.0 GB/s among 8 GPUs','[["gpus",8E0],["bus_gigabytes_per_second",4.7E2]]',NULL,NULL,NULL,NULL,X'28b52ffd60e40465100096e36625f08e6cc692c08222fc7b9869ce2216f9aebd554fec270a08c186ca3006de531c16259e7a015c0059006100cd043dce34499074959cc5635ed9f0da699039dc8a7293689833cbee36cf379c22df10e9ea3dd9a41621259d25b7080c8b4b6bf32d279d53ee59f3aade9ba3747b35bed96daf42312cbef7ecb64bcbde75bcf08937d751995ddc0001bb1b791faee4c15ded9f74c9b1d06f5d0bef6b1ddd20ef4fccc8f0cc52a5e4a290d694795587998559764a428b1b653835e9c545ebc222c5904289ef6e034dd54d72d75a976db172a34acea2623822487a164e6992ab15313bd9459974ab3057aada557fa5a26031bbfe356ac9ed979a05c7cd8e4ae4c55599655e4b49c4b437a18febe8cc3245502439bb911d8f63821c486a76233fcd3339d091e06ee466a366821374101e053f202bbd0b0b1e3020307848186297824b4901cbc22c6ff44cfd4b70d655b166acae5d3585626066395078a7aeb2c322c5d59a1dad9ed0b94e6166d97703367a3e82022447f38f3441e71fbeb3ae468a4da4c7e1484ff4c0e67f11784018dfa81da351b92933894946e3c13838205083ccaa35c09841e236eeb06a086eafbf4a381c69080c3638cc02836e207c058c04c6300ed91a326a8115295618ba10662c0cd852be204ddf8bad25b996a6be84598470359b084aab6fc22822dc9a4984d2ac91c714299c9a8524dc6dff853f9b09124925c85dcccd45d051');
INSERT INTO verdicts VALUES(5,1798733486802,1,'versions','compute.versions','hgx-h100','p001','p001-c01','1413831305104','pass','','compute.motherboard runs 24.09.17, 01.05.03; compute.hmc runs HGX-22.10-1-rc67, 96.00.A5.00.01, 96.10.57.00.01, 2.53; compute.driver runs 580.126.20','[["components_confirmed",3E0,3E0]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(6,1798733494306,1,'health','compute.fabric_manager','hgx-h100','p001','p001-c01','1413831305104','pass','','2 checks passed','[]',NULL,NULL,NULL,NULL,X'28b52ffd600d00d50500520b262350899b03008a561e4b67ca50c89590e7ad4ddbece8f7b4378821de6c1f604d666282306959888560ae0a398361909ae3c9c017e6ba6dfc4f2818b433dfd0e3eb260d72eef6f51efcad04e10acd93708186a0713c5f380dc79318eb8ddc8d29d412f628f54a5a0e4b7160d61200f0c521ffce0bd28318f646a51edf95947a21f932a2dc0bf950c98de3fb468e3415e4bb48231bc10678250b003184b47087aa68b480c9ab9a05ed305e67be560dde79a59e52efb15906');
INSERT INTO verdicts VALUES(7,1798733620779,1,'health','compute.health','hgx-h100','p001','p001-c01','1413831305104','pass','','8 GPUs healthy, 3 tests passed','[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]',0.0,0.0,0.0,NULL,X'28b52ffd60130fed1600566979250091e801d03f2bd342b996452c8445961edaac9c9da5cf73f700fed1674a944455d5106a426c0073006c001349e46117bbb70786d8ebb777660ec40f3e103f18318e78506088a93aa914590f5ff654bd29336eda34de623a43dcb149c62f3b5a73a29ac2105b7ca180d81bd229f53717bdf7f3056207dfa7941aa46c830202852f8e0b66234b99951a7c0ba3e4de3a8ec17e9d1de1ef236ca39f84079592188b76cd609885d199061face43e1cd7c54f3369260c71c58c9d483310791aa74080217efdaebf292b2774da124bbb8294c21788dbb7d7be23b3ca55b90806042692c8c32e472289703b58f5bb2ad05172c26f54ea970c169db1e3a36d815d95eb02b1455b8cd5a30ac1804007df229d160cb372c2772db26857d3358d2a25b1d7afdb6d24bc695abca9e59bd8a87f939a4a529b2a9ad76fef8d83b4a259b0aee0bbd6b89cde9a462fbbeac831dc9c1c93247cb2a9a67582cda2718d49a3d714d5625336b59fdff404bf4db36a289d4ed6c6e9a4b41be73a4f85388f03390e80fab24e17b58304b8087111e2da6b48ec77cb210e71cb21dbec02b3545309601db316df87a3f2e0c4cab696871aeb2de1b46df9b52639291c92777c2b999daffa3e0806042692c8e368e9dece558865afbf272a4e84658fb3e14c8765ce32c7b15e77771d95bb5ca85151a546268882320a5290b4017002098ad1d83c1288c1400c442884c2400c222044a88890100121045121214242f0e6a8afcd13748e266bfcb5c2a247acd92f1ee56824960444a148132ecb0d96089e45fdd60a4414e72bf2d40529d1453c0acd94bc41edf58e67542d75204a01e93253fa12ceaaaaf467b36f12cea3232152a26ab931e48690f44d4ad1567553a328a123e710a39af1c41bf071aceefb88aa330a82f8701a8b056f88326d9ae7340b5f76234fd011e4b47e03e2e9b6b9647ec72a1e1ead04938458d9c99509906408c27287cace39598855d44cf1d28aa04a608ec19c771341011daa0b09f066bd22415305');
INSERT INTO verdicts VALUES(8,1798733624682,1,'links','compute.link_state','hgx-h100','p001','p001-c01','1413831305104','pass','','18 links on each of 8 GPUs at 26.562 GB/s; their counters are noted','[["gpus",8E0,8E0,8E0],["gpu0.links_at_full_speed",1.8E1,1.8E1],["gpu1.links_at_full_speed",1.8E1,1.8E1],["gpu2.links_at_full_speed",1.8E1,1.8E1],["gpu3.links_at_full_speed",1.8E1,1.8E1],["gpu4.links_at_full_speed",1.8E1,1.8E1],["gpu5.links_at_full_speed",1.8E1,1.8E1],["gpu6.links_at_full_speed",1.8E1,1.8E1],["gpu7.links_at_full_speed",1.8E1,1.8E1]]',NULL,NULL,NULL,NULL,X'28b52ffd60e410c50d00865c5221408dda50854c71390adfd4794bbce09389a7c3eb93a490d032ad68b13a0a045f17520044004100049b90711082912420c062e0b9a676cb9f214eb5eccbc37825b76e3eeea7fa7d46200e641c3c221101540a0d046c384ee33908010d1e070f8605641c8c401c0b4a22042389a06050224149972c120a0603028fe5698cb9d75cadb35abc5f6befd4a42a17f5295d5bcd7d7ebc964f8a5db1fe5d8beaf47d956da5932a2d9badffa86a8a300271208410428835ef529510a5a0e1c0b42bc9d0eaecb3386b9f6d4eb1457a96ed257f392bfbffa463dac9daf36e764b795aefcdaef7e5d2d632bdbb5ccc563e4ea8d1336d7d65ee7043ddb2f972ba25b174160e072b13065de358f1870a521a576126268f158da398bc6b70611c9b49d338740f15ac8860260d0ba7ac6b1fad7d8b939da4e95c59eeff273f56eba9e655c8dd3e653d277931cbe5f80629202043894e61074b85a1b0e83d0acbf751588814852515282c0e87c232b72838063b28a8fc1738597dc9cbcbea4b5e5e521ff2f2527dc8cb4bea435e5e521ff2f272a94f39a49ed531338a94ad1c19858dad8818e5c25602ac3e1ff389ef3ee613dff9984fdc3f3d897306');
INSERT INTO verdicts VALUES(9,1798733812741,1,'links','pod.bandwidth','hgx-h100','p001','','','pass','','470.0 GB/s among 8 GPUs','[["gpus",8E0,8E0,8E0],["bus_gigabytes_per_second",4.7E2,3E2]]',NULL,NULL,NULL,NULL,X'28b52ffd60e4045d100096a36625f08e6cc692c08222fc7b9869ce2216f9aebd554fec270a08c186ca3006de531c16259e7a015b0059006100cd043dce34499074959cc5635ed9f0da699039dc8a7293689833cbee36cf379c22df10e9ea3dd9a41621259d25b7080c8b4b6bf32d279d53ee59f3aade9ba3747b35bed96daf42312cbef7ecb64bcbde9d5ef8c49beba8cc2e6e80bb1b791faee4c15ded9f74c9b1d06f5d0bef6b1ddd20ef4fccc8f0cc52a5e4a290d694795587998559764a428b1b653835e9c545ebc222c5904289ef6e034dd54d72d75a976db172a34acea2623822487a164e6992ab15313bd9459974ab3057aada557fa5a26031bbfe356ac9ed979a05c7cd8e4ae4c55599655e4b49c4b437a18febe8cc3245502439bb911d8f63821c486a76233fcd3339d091e06ee466a366821374101e053f202bbd0b0b1e3020307848186297824b4901cbc22c6ff44cfd4b70d655b166acae5d3585626066395078a7aeb2c322c5d59a1dad9ed0b94e6166d97703367a3e82022447f38f3441e71fbeb3ae468a4da4c7e1484ff4c0e67f11784018dfa81da351b92933894946e3c13838205083ccaa35c09841e236eeb06a086eafbf4a381c69080c3638cc02836e207c058c04c6300ed91a326a8115295618ba10662c0cd852be204ddf8bad25b996a6be84598470359b084aab6fc22822dc9a4984d2ac91c714299c9a8524dc6dff853f9b09124925c85dcccd45d051');
INSERT INTO verdicts VALUES(10,1798733817123,1,'links','compute.links','hgx-h100','p001','p001-c01','1413831305104','pass','','18 links on each of 8 GPUs at 26.562 GB/s; no counter climbed','[["gpus",8E0,8E0,8E0],["gpu0.links_at_full_speed",1.8E1,1.8E1],["gpu1.links_at_full_speed",1.8E1,1.8E1],["gpu2.links_at_full_speed",1.8E1,1.8E1],["gpu3.links_at_full_speed",1.8E1,1.8E1],["gpu4.links_at_full_speed",1.8E1,1.8E1],["gpu5.links_at_full_speed",1.8E1,1.8E1],["gpu6.links_at_full_speed",1.8E1,1.8E1],["gpu7.links_at_full_speed",1.8E1,1.8E1],["gpu0.link_counters_climb",0E0,null,0E0],["gpu1.link_counters_climb",0E0,null,0E0],["gpu2.link_counters_climb",0E0,null,0E0],["gpu3.link_counters_climb",0E0,null,0E0],["gpu4.link_counters_climb",0E0,null,0E0],["gpu5.link_counters_climb",0E0,null,0E0],["gpu6.link_counters_climb",0E0,null,0E0],["gpu7.link_counters_climb",0E0,null,0E0]]',NULL,NULL,NULL,NULL,X'28b52ffd60e410c50d00865c5221408dda50854c71390adfd4794bbce09389a7c3eb93a490d032ad68b13a0a045f17520044004100049b90711082912420c062e0b9a676cb9f214eb5eccbc37825b76e3eeea7fa7d46200e641c3c221101540a0d046c384ee33908010d1e070f8605641c8c401c0b4a22042389a06050224149972c120a0603028fe5698cb9d75cadb35abc5f6befd4a42a17f5295d5bcd7d7ebc964f8a5db1fe5d8beaf47d956da5932a2d9badffa86a8a300271208410428835ef529510a5a0e1c0b42bc9d0eaecb3386b9f6d4eb1457a96ed257f392bfbffa463dac9daf36e764b795aefcdaef7e5d2d632bdbb5ccc563e4ea8d1336d7d65ee7043ddb2f972ba25b174160e072b13065de358f1870a521a576126268f158da398bc6b70611c9b49d338740f15ac8860260d0ba7ac6b1fad7d8b939da4e95c59eeff273f56eba9e655c8dd3e653d277931cbe5f80629202043894e61074b85a1b0e83d0acbf751588814852515282c0e87c232b72838063b28a8fc1738597dc9cbcbea4b5e5e521ff2f2527dc8cb4bea435e5e521ff2f272a94f39a49ed531338a94ad1c19858dad8818e5c25602ac3e1ff389ef3ee613dff9984fdc3f3d897306');
INSERT INTO verdicts VALUES(11,1798734254137,1,'stress','compute.stress','hgx-h100','p001','p001-c01','1413831305104','pass','','every GPU held 700 W or more and pulsed by about 35%, with no alarm; 525 W is the least','[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0],["gpu0.sustained_watts",7E2,5.25E2],["gpu0.lowest_crest_watts",7E2,5.25E2],["gpu0.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu1.sustained_watts",7E2,5.25E2],["gpu1.lowest_crest_watts",7E2,5.25E2],["gpu1.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu2.sustained_watts",7E2,5.25E2],["gpu2.lowest_crest_watts",7E2,5.25E2],["gpu2.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu3.sustained_watts",7E2,5.25E2],["gpu3.lowest_crest_watts",7E2,5.25E2],["gpu3.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu4.sustained_watts",7E2,5.25E2],["gpu4.lowest_crest_watts",7E2,5.25E2],["gpu4.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu5.sustained_watts",7E2,5.25E2],["gpu5.lowest_crest_watts",7E2,5.25E2],["gpu5.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu6.sustained_watts",7E2,5.25E2],["gpu6.lowest_crest_watts",7E2,5.25E2],["gpu6.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu7.sustained_watts",7E2,5.25E2],["gpu7.lowest_crest_watts",7E2,5.25E2],["gpu7.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1]]',NULL,NULL,NULL,5600.0,X'28b52ffd605e31151f00a6b59d25108de8014ed4668a4ce5c06284e836a8eae2cc413ccdb6eb379224c93028971411005080bb950097009600db73e312b5d52d25457521a9b6c12f75886d2baeffdac91f62bb65ba38b290f453d56fe3b856da01a68cf0b9b6d09533e70c8333e630369d610b89ae22ba8ab88421e2bea0e8e8b12995f143d3f84bd0ec00dd0aae153c6968a2547e880d55201c9d7fdf0a4790be58d3cfd0be4f79484b44788aa06ba96d293b39f92b78c2507cbdf6514da4c692bf9a681ab7946ea8ad96721d2091a57cbd48b4febc13988be452f12c4ba614556948326584cf35e6b2b4a608eb59bada74ebc5b06755db9e552dc42c050483f5ac4985b30459b6ddf7a74a7f5eccfa4c2bfb01ebf5aca7e865d6be4f59f03479c87a966555449ea5df662cfda6d1aa785664b7c657a216e20706059055b108606c3e98838f8beda6b9aad0d6bf05becafb51bf82a78942da3a013e693ca2f1fafba54c034fb13ba24e85e6baa87f2dddbad28cd63cd7b4c6c1f18fb907e7648b1cde3f433be008c65368a5e209c3c14e8c4c290cdf3472fee2ead334e0683c47c3391acde1c4089dc2f9c1f1f6fdda35ad3873187b1a7b1acc15100c3ce30784c5e5b29a031db89e4559cc62ce91ae39ac11d7b3eaefe8f743fc62abf32f787e8acd9055f12cba69a5fba9c5482e92cb94113ed7980b7bcfad0f8b8203026f7eb16be9da4a3fbb94113ed7a68cf03908a9c279ebad3f475346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f81ca46001811ca881ac2322222241419224590ed1062243238d7312e870180442100284411084004108140204411002d652245141b2d401805f7160a46f8d6d1bd65856b1006f18b2653cc09229b97ba5089af7083778fb15f06723b58298bc520f1bbed2cd79dbebf9caebebf3d6d7f2f6b6d7f395d7d7e7adafe5ed6dafe72bafafcf5b5fcbdbdb5ecf575e5faf5a06745b987a3262efaf0e3c18fe22f3cdff2c9d939535a67a644a9ea36d78a670ee427e7278e15d1bee1b1ea5fe9e4282ddf70bf0f9808463fb7ae5a4d691720b61901cd906db8e8231c494c6b4f6e42d44d200f62faf804c9301c94fe19e39b81d5948d3c7fe0c58f5e00eabf3cb02d139227645b5175741dd351cf53151a0ae0c76a8f97400c2b2d1f220334921e80bff377981684090c0662a763da57e91e93d42f50ba4daeb7a2fb75c57ccfbe489e53e305f1d849803821be2b474d0667e897a24e8c058d2b59be3199439cdc17d86b066e440d43dd5e86ba9931f35');
INSERT INTO verdicts VALUES(12,1798734265934,1,'performance','','hgx-h100','','','','undecided','','0.0% slower over 1 pod; too few to rule out any loss','[["pods",1E0],["loss_percent",0E0]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(13,1798734265934,1,'interruptions','','hgx-h100','','','','undecided','','no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with','[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(14,1798734265934,1,'performance','','hgx-h100','','','','undecided','','0.0% slower over 1 pod; too few to rule out any loss','[["pods",1E0],["loss_percent",0E0]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(15,1798734265934,1,'interruptions','','hgx-h100','','','','undecided','','no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with','[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]',NULL,NULL,NULL,NULL,X'');
INSERT INTO verdicts VALUES(16,1798734683332,2,'before','compute.before','hgx-h100','p002','p002-c01','1162135813607','pass','','8 GPUs healthy, 0 tests passed','[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]',0.0,0.0,0.0,NULL,X'28b52ffd602005950c0036d74421304fab03336b44b22f97b6fe4b09ea9f31444a91d2fa89836614f4106960400fe639003a003d00f0cd79bab626545b4456d89b66bd33724b46a9ee9a5c2e3a8a5dee99e3c2a99a23f3d5eed1c5196c09b359d2c39f1529697b9d5663cd81ca08cac377e29e95d92c889dfd7bb1c05c64facc48f516b75ccb79599693583de592adb6b1c49a40779adca51ac65e6745c23b579a62a35bb4c0c602521f0723c4b1f41f539834b2d9ca383028201810681c87dddf9d0e8ad8e55df3a282a2467291c4064589a2e4d09eaaaa87d39b20d7e3389192c2d8e4ae8d89248d04213900a68433aef24502f621fb905decc8bbeca791fe36e70ce9a71155ca90b4392f00ba499956c611c1da83c2a58c6c16da87cde99932207082098c551d70a2e52474dd1a5a2c585334bb82324743a242448f42190d15023d32ca5928ad6888e70035a0958b11721c76532527b53ad60e441901a540808a0c6e0733e20055046319408b8f29c64b264cefa134029a972f295d8cd48b48c3406d84615e16aac653404a05508da6f10c40eef08147d1b27b51');
INSERT INTO verdicts VALUES(17,1798734693417,2,'before','pod.before','hgx-h100','p002','','','pass','','no alarm among 6 sensors of 1 device','[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]',NULL,NULL,NULL,NULL,X'28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');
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
INSERT INTO sightings VALUES(1,'p001-c01','1413831305104',1,1798731222745,1798731309076,'',0,'p001','found',NULL,NULL,'','',NULL);
INSERT INTO sightings VALUES(2,'p001-c01','1413831305104',2,1798733486802,1798733486802,'',0,'p001','rollout',1,1798731533840,' 1:2:0 1:0:0 1:1:0','',NULL);
INSERT INTO sightings VALUES(3,'p002-c01','1162135813607',1,1798734410085,1798734671904,'',0,'p002','found',NULL,NULL,'','',NULL);
INSERT INTO sightings VALUES(4,'p003-c01','1677433459474',1,1798734472345,1798734472345,'',0,'p003','found',NULL,NULL,'','',NULL);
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
INSERT INTO events VALUES(1,1798731222745,'seen',NULL,'p001','p001-c01','','','first read, with serial 1413831305104','','','','found','','d6796d0d74b0093f078342b0beac1ad64f16f53a5eccfe4f462bb5f5218f45c5');
INSERT INTO events VALUES(2,1798731299090,'request',1,'','','apply','','rollout new starts: 1 pod, plan ee3bc1622f203e9b by operator','operator','the first server','CHG-1','granted','','12fd9e30a205cd89a510197a3d64d759a4049c86a90a24f75fce65e6ddc44a94');
INSERT INTO events VALUES(3,1798731299090,'wave',1,'','','','','wave 1 of 1, canary, opens','','','','','','f059d29f45606c4266b1d43b76ec50bfdb35520416d89de5987e91578e618e74');
INSERT INTO events VALUES(4,1798731299090,'pod',1,'p001','','','','staging','','','','staging','','f2e5902e6f1e869a894fdc5c27cedbde9cb2af03c7cd771c0b11b48c656a65b6');
INSERT INTO events VALUES(5,1798731316619,'verdict',1,'p001','p001-c01','compute.before','','pass: 8 GPUs healthy, 0 tests passed','','','','pass','','e1f107c4b1d88f3e0fbc1c5ebdc39f1c9c62472183bda72074a90268a5b5913b');
INSERT INTO events VALUES(6,1798731325584,'verdict',1,'p001','','pod.before','','pass: no alarm among 6 sensors of 1 device','','','','pass','','3df76064ee0a9d28694dcd6b2fdbe6d1f6c4918f0601320278637c39adf92947');
INSERT INTO events VALUES(7,1798731326543,'step',1,'p001','p001-c01','compute.check','compute.motherboard','done','','','','done','','d8df2de0d330985333fa1b36eb6060d870cb911108f82f61ebf1b46d07d8f851');
INSERT INTO events VALUES(8,1798731326543,'step',1,'p001','p001-c01','compute.check','compute.hmc','done','','','','done','','780d11cd2f8335c34487d237ac0348ee13340c38bbddd4e62ae36d798d8c011b');
INSERT INTO events VALUES(9,1798731326543,'pod',1,'p001','','','','staged','','','','staged','','aecfd7cfd1c45ba0d90b06c50da4c6ff32d50dbbd8f90d14afa054b343495092');
INSERT INTO events VALUES(10,1798731326543,'pod',1,'p001','','','','draining','','','','draining','','ccc92c2560a8a692f8f093dc252c5f6f096f776f9136e1f4c8aa12c2af3c255b');
INSERT INTO events VALUES(11,1798731327917,'intent',1,'p001','','pod.drain','','drain p001-c01; command scontrol update ''NodeName=p001-c01'' ''State=DRAIN'' ''Reason=podwave: updating p001''','','','','','','65abe7685f61284eeb2db1861a407e47169ab01a9a6bc414b4b1742d18ea1901');
INSERT INTO events VALUES(12,1798731330383,'step',1,'p001','','pod.drain','','done','','','','done','','69c441a6c829e163fd67a181fb64fe858053da964f38211bc039a62f3ce9b33f');
INSERT INTO events VALUES(13,1798731332784,'step',1,'p001','','pod.empty','','done','','','','done','','2bd39633b3e22fec6ffa38a033c9a210e17f9c9174a870d0b3d5db8ec633465c');
INSERT INTO events VALUES(14,1798731332784,'pod',1,'p001','','','','updating','','','','updating','','e96f3ab4564df00e01f3c9d841335564423e5053041380bdd772e2ce49c05532');
INSERT INTO events VALUES(15,1798731342150,'verdict',1,'p001','','pod.ready','','pass: no alarm among 6 sensors of 1 device','','','','pass','','c4df89207e0c2a1882eb1895d16fb8c38e6dd9f0daaca6f774680e3731e445d9');
INSERT INTO events VALUES(16,1798731343172,'intent',1,'p001','','pod.baseline','','run the pod-wide test on 1 tray; hosts p001-c01; job ee3bc1622f203e9b-1-9-1; leader p001-c01','','','','','','9705dfbe7601353c010c60108d2a17d6470a03ec0bbcdd218d852fcd63f84432');
INSERT INTO events VALUES(17,1798731527462,'verdict',1,'p001','','pod.baseline','','pass: 470.0 GB/s among 8 GPUs','','','','pass','','b229210bbbf5aa5e6de7b30fa88f64c3f291bd9eb9b7f94569710390f71e5fc6');
INSERT INTO events VALUES(18,1798731533840,'intent',1,'p001','p001-c01','compute.driver','compute.driver','install nvidia-driver-580-open=580.126.20-1ubuntu1, nvidia-dkms-580-open=580.126.20-1ubuntu1, libnvidia-nscq=580.126.20-1, nvidia-fabricmanager=580.126.20-1; held nvidia-driver-580-open nvidia-dkms-580-open libnvidia-nscq nvidia-fabricmanager; job ee3bc1622f203e9b-1-12-1','','','','','','81d8c589a95e482214771c507dac6be5633c8a5be038b1029137d030302d142f');
INSERT INTO events VALUES(19,1798731542824,'intent',1,'p001','p001-c01','compute.install','compute.motherboard','upload nvfw_DGX_241004.1.0.fwpkg; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; tasks ','','','','','','75b2a30ef7c3b40a54c439a37cb6d19da36883196b59133c6c3ca91ff5045aa5');
INSERT INTO events VALUES(20,1798731548614,'intent',1,'p001','p001-c01','compute.install','compute.motherboard','follow the update that the BMC has accepted; accepted 202; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; task /redfish/v1/TaskService/Tasks/1; tasks ','','','','','','c39750aae70d01e3b1831c53edb9f476d857b1ac518aba56b52721a0b64faa7e');
INSERT INTO events VALUES(21,1798731846640,'step',1,'p001','p001-c01','compute.driver','compute.driver','done','','','','done','','ab333e9ef9c2db6727539f31c1d70ebd24a2d3de728be6ea28b605544fe6d9ed');
INSERT INTO events VALUES(22,1798731966589,'step',1,'p001','p001-c01','compute.install','compute.motherboard','done','','','','done','','7e09a7d685721245be96862747948b024085f0c0e1123db62f34f9db949eb1b4');
INSERT INTO events VALUES(23,1798731981141,'intent',1,'p001','p001-c01','compute.install','compute.hmc','upload nvfw_HGX_DGXH100_241004.1.0.fwpkg; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; tasks 1@2026-12-31T15:39:08+00:00','','','','','','8b500fb5f0088c5d526886e38ada6261225b97d30698ad92047832222cfc028a');
INSERT INTO events VALUES(24,1798731988372,'intent',1,'p001','p001-c01','compute.install','compute.hmc','follow the update that the BMC has accepted; accepted 202; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; task /redfish/v1/TaskService/Tasks/2; tasks 1@2026-12-31T15:39:08+00:00','','','','','','c61aac1bbc154735cac95ddad084e514d16002cf876c19155f3e671bc6edab86');
INSERT INTO events VALUES(25,1798732601852,'step',1,'p001','p001-c01','compute.install','compute.hmc','done','','','','done','','85cd0c7644bd0ceaf6f692a52b1ab7862781cdd49b35586b929b365de72b411d');
INSERT INTO events VALUES(26,1798732616769,'intent',1,'p001','p001-c01','compute.shutdown','','reset the host: GracefulShutdown; host_reset 2026-12-30T15:33:07+00:00; reset_type GracefulShutdown','','','','','','cc4bd8d2dd065aa7b681b9eaae066aa7e7acb15e2ba6541025583fb07ccc4ac3');
INSERT INTO events VALUES(27,1798732684858,'step',1,'p001','p001-c01','compute.shutdown','','done','','','','done','','9640208d532f1bf0b0f03abbde5a5d00ae7249c04b0371bcd9d7e0b92ad23b8c');
INSERT INTO events VALUES(28,1798732703791,'intent',1,'p001','p001-c01','compute.bmc_restart','','restart the BMC; bmc_version 23.11.21; boot ; entry_count 35','','','','','','428a6af407ed302b0beac7b260151f184712746e73700978b29744162764ba6a');
INSERT INTO events VALUES(29,1798732973811,'step',1,'p001','p001-c01','compute.bmc_restart','','done','','','','done','','ef630b27bfb0f4422f8c613d2adffd8eb69f55f4e713c1a78084673c994e81aa');
INSERT INTO events VALUES(30,1798732985563,'intent',1,'p001','p001-c01','compute.boot','','reset the host: On; host_reset 2026-12-30T15:33:07+00:00; reset_type On','','','','','','e0d12e77acfa4c58ff4324e5223214fb963265aac1f79d0bd6bc2432d0242370');
INSERT INTO events VALUES(31,1798733418476,'step',1,'p001','p001-c01','compute.boot','','done','','','','done','','81675b568e8e95938d363164354187460ee1baec87e7627f81016f457d5a7af3');
INSERT INTO events VALUES(32,1798733475080,'step',1,'p001','p001-c01','compute.gpus','','done','','','','done','','c0dc07e35b10f3d997c6215f8c0755d7a1e7a5cfd6788a5720584d6a15bb34f3');
INSERT INTO events VALUES(33,1798733486802,'seen',1,'p001','p001-c01','','','BIOS, HostBIOS_0 01.01.03 -> 01.05.03; BMC, HostBMC_0 23.11.21 -> 24.09.17; HGX_FW_BMC_0 HGX-22.10-1-rc57 -> HGX-22.10-1-rc67; HGX_FW_FPGA_0 2.37 -> 2.53; HGX_FW_GPU_SXM_[1-8] 96.00.89.00.01 -> 96.00.A5.00.01; HGX_FW_NVSwitch_[0-3] 96.10.4A.00.01 -> 96.10.57.00.01; driver 580.105.08 -> 580.126.20','','','','rollout','','5d1e2178dcccf3ebdb524b8c76fadeacea03c6a7b211c33b6d29310c18860376');
INSERT INTO events VALUES(34,1798733486802,'verdict',1,'p001','p001-c01','compute.versions','','pass: compute.motherboard runs 24.09.17, 01.05.03; compute.hmc runs HGX-22.10-1-rc67, 96.00.A5.00.01, 96.10.57.00.01, 2.53; compute.driver runs 580.126.20','','','','pass','','04ccfbeaaa17df9519e788431c0e3ba6e6962e23e7cf91109cde639588045a4a');
INSERT INTO events VALUES(35,1798733494306,'verdict',1,'p001','p001-c01','compute.fabric_manager','','pass: 2 checks passed','','','','pass','','0c5103e0c8e0b617e2f50835fb24a32cb304a5d5029ab8e8620b0947ba94f66a');
INSERT INTO events VALUES(36,1798733496985,'intent',1,'p001','p001-c01','compute.health','','run dcgmi diag -r 2; job ee3bc1622f203e9b-1-19-1','','','','','','c532da44a2549f0fec45c8ae8d8f9540c06296b3e63fa4b0933c20e0e81c2a8e');
INSERT INTO events VALUES(37,1798733620779,'verdict',1,'p001','p001-c01','compute.health','','pass: 8 GPUs healthy, 3 tests passed','','','','pass','','206c65762010fa1d71988c291a9b72231fd7b8487132b14d64e87d084b0c5bf9');
INSERT INTO events VALUES(38,1798733624682,'verdict',1,'p001','p001-c01','compute.link_state','','pass: 18 links on each of 8 GPUs at 26.562 GB/s; their counters are noted','','','','pass','','9234352dcbb4d841e8f8565ed7534245d2a812c1b4a2d0cea7504e07b3e0d5f1');
INSERT INTO events VALUES(39,1798733627791,'intent',1,'p001','','pod.bandwidth','','run the pod-wide test on 1 tray; hosts p001-c01; job ee3bc1622f203e9b-1-21-1; leader p001-c01','','','','','','01d6f32f5e88e01b3394a41a3d34561400df5adfb0d831f1d3f4eaa1d50bf436');
INSERT INTO events VALUES(40,1798733812741,'verdict',1,'p001','','pod.bandwidth','','pass: 470.0 GB/s among 8 GPUs','','','','pass','','ac3b5c2cba8a32554a0e9414dc906cc8b64f620c0c3c3fe2740925358c0a2f17');
INSERT INTO events VALUES(41,1798733817123,'verdict',1,'p001','p001-c01','compute.links','','pass: 18 links on each of 8 GPUs at 26.562 GB/s; no counter climbed','','','','pass','','81cd24adc103e53f375f3933a515e4c85204317766b4ce3ab780c3db0e5f7ce8');
INSERT INTO events VALUES(42,1798733830239,'intent',1,'p001','p001-c01','compute.stress','','run dcgmi diag -r targeted_power at 700 W; began 2026-12-31T16:17:09Z; job ee3bc1622f203e9b-1-23-1; power_limits 0=700 1=700 2=700 3=700 4=700 5=700 6=700 7=700; slowed 0=0 1=0 2=0 3=0 4=0 5=0 6=0 7=0','','','','','','4311496adbf6d7a40f666cc1577aeb65b3533d0bb81bd2588e4ece966d94e0eb');
INSERT INTO events VALUES(43,1798734254137,'verdict',1,'p001','p001-c01','compute.stress','','pass: every GPU held 700 W or more and pulsed by about 35%, with no alarm; 525 W is the least','','','','pass','','f011146860aee6ef4245450e570b418275546158ad00b2c8d07b34584ab6eb65');
INSERT INTO events VALUES(44,1798734263894,'intent',1,'p001','','pod.return','','resume p001-c01; command scontrol update ''NodeName=p001-c01'' ''State=RESUME''','','','','','','78a9514354b7e40393b9767a5b24d7a2715f574ac186e03a8e5b798c1f4761b0');
INSERT INTO events VALUES(45,1798734265934,'step',1,'p001','','pod.return','','done','','','','done','','ea2e9480c6ce71a15fc62f0e901f887c28d79b3ccaa58c2d82f1376c1efff04f');
INSERT INTO events VALUES(46,1798734265934,'pod',1,'p001','','','','updated in 48m 53s','','','','updated','','2d3e1ad5eb34f6a7fd63fee0726f514ac8ce466135219feb03063ee5ffe51a92');
INSERT INTO events VALUES(47,1798734265934,'wave',1,'','','','','after wave canary, performance on hgx-h100: undecided (0.0% slower over 1 pod; too few to rule out any loss)','','','','','','91ba81b6c4bf8bc34b4786241272f4594ea91325a262ae3e086bb345453ce749');
INSERT INTO events VALUES(48,1798734265934,'wave',1,'','','','','after wave canary, interruptions on hgx-h100: undecided (no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with)','','','','','','37f80c6ea7434504e4e450d91e8533534f960f76d474a273dad6722674c91dbb');
INSERT INTO events VALUES(49,1798734265934,'rollout',1,'','','','','rollout new completed after 49m 27s, with 1 of 1 pod as planned','','','','completed','','955aa97d8281c87d6d7e1f5dd5b853b198db45ae468cb71f7a27837f8c862ca2');
INSERT INTO events VALUES(50,1798734314443,'request',NULL,'','','hold','','p003: held; a pod that is half-way finishes, and none is taken','operator','a long job','','granted','p003','3c01d44bf5dff48d6bd77d01254e4e99c693896eef68ba15bccec9f113d2c5dd');
INSERT INTO events VALUES(51,1798734355800,'request',NULL,'','','unhold','','p003: no longer held','operator','','','granted','p003','2934073849a15b768f39395305c6c6334c9c6a91e19d1a2460ae50346061a98f');
INSERT INTO events VALUES(52,1798734410085,'seen',NULL,'p002','p002-c01','','','first read, with serial 1162135813607','','','','found','','c71585653f3b44d0db911e58548f36c032ec2284a63ee2a440ccdef59bd398f5');
INSERT INTO events VALUES(53,1798734472345,'seen',NULL,'p003','p003-c01','','','first read, with serial 1677433459474','','','','found','','745c137e666ea4a1d9e2f5408a67241078c1660c953be8c842f2f5b9e8f6619b');
INSERT INTO events VALUES(54,1798734645829,'request',2,'','','apply','','rollout new-2 starts: 1 pod, plan 5a5d99ac578f229c by operator','operator','','','granted','','2aea166462e14aedd3cda6dc6dc8c842d0555afdee9ae9b28cc738371833b37f');
INSERT INTO events VALUES(55,1798734645829,'wave',2,'','','','','wave 1 of 1, canary, opens','','','','','','2035abb1a292208961f8b19a8f2702c42fd2a58f893aaf8f550facc0181bb2f7');
INSERT INTO events VALUES(56,1798734645829,'pod',2,'p002','','','','staging','','','','staging','','92baeb9695b04b38a44496173411032e98916bd0c4cb118a25f0c4c88061e382');
INSERT INTO events VALUES(57,1798734683332,'verdict',2,'p002','p002-c01','compute.before','','pass: 8 GPUs healthy, 0 tests passed','','','','pass','','e21088fa3e35baa08c7088f8b91d03c051913984e5d8b3a7ffdc56ccf1d8f5b5');
INSERT INTO events VALUES(58,1798734693417,'verdict',2,'p002','','pod.before','','pass: no alarm among 6 sensors of 1 device','','','','pass','','3f3a33eb335686b48dba9a120ad345ff3ffe6e73dda5dc35d02cddccd698c99a');
INSERT INTO events VALUES(59,1798734700669,'step',2,'p002','p002-c01','compute.check','compute.motherboard','done','','','','done','','4527b3037029681955daeddb9af01e8bbbe99c6c737ee0e962c7a9feedebd249');
INSERT INTO events VALUES(60,1798734700669,'step',2,'p002','p002-c01','compute.check','compute.hmc','done','','','','done','','8ac41643250997541336d3d94e6f7aacda8c81241047dacce392d129299eb064');
INSERT INTO events VALUES(61,1798734700669,'pod',2,'p002','','','','staged','','','','staged','','9d1cbc8456a64625c64c1451effe75889a82a2083c50f05d42c1f6f5c6d4d8f1');
INSERT INTO events VALUES(62,1798734700669,'pod',2,'p002','','','','draining','','','','draining','','45c150a218c2b4bc8257a2598caad8dfd06ec7ba5dc45adef3fe331e2107ea43');
INSERT INTO events VALUES(63,1798734704255,'intent',2,'p002','','pod.drain','','drain p002-c01; command scontrol update ''NodeName=p002-c01'' ''State=DRAIN'' ''Reason=podwave: updating p002''','','','','','','d9abfd456b5f7158f17eb1e7d349f109a8063e89e94d1324218e0b7470b8cf3a');
INSERT INTO events VALUES(64,1798734706445,'step',2,'p002','','pod.drain','','done','','','','done','','e8cda8269235a258c3b8aa7453394154b67997d6bbe9fba9370ea3620afbdeec');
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
