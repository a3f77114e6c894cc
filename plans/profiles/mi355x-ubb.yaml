format: 1
name: mi355x-ubb
rehearsed_as: mi355x-ubb
description: "A server with AMD's baseboard of 8 MI355X"
evidence: >-
  amd-smi, RVS and the driver: AMD's source and excerpts of real runs. The bundle's update and its three ways of
  activation: operators' scripts and Dell's, with no capture. The times and the least bandwidth: our own model.
  Not run on a real server.

roles:
  compute:
    count: 1
    gpus: {count: 8, watts: 1400, links: 7, link_speed: 76GB/s, least_bandwidth: 300GB/s}
    probes: [redfish.inventory, host.inventory, amd.versions, nicctl.inventory, amd.domain]
    with: {login: session, fabric: xgmi}
    components:
      bundle: {inventory: bundle_active, with: {in_band_as: PLDM_BUNDLE}}
      driver:
        inventory: driver
        source: packages
        in_band: true
        with: {services: amd-metrics-exporter gpuagent, dkms: amdgpu, family: "amdgpu-dkms*", repository: amdgpu}
      packages:
        inventory: "package/*"
        source: packages
        in_band: true
        with: {family: "linux-image-* linux-headers-* linux-modules-* kernel kernel-* rocm* amd-smi* rccl*"}
      nic_tools: {inventory: nicctl, source: packages, in_band: true}
      nic: {inventory: "NIC/*", in_band: true, with: {products: "POLLARA*"}}

steps:
  compute:
    before: {op: amd.gpu_state, gate: before, live: true, takes: 3s}
    nic_before: {op: nicctl.state, gate: before, live: true, takes: 1s}
    bundle:
      {op: redfish.update, each: [bundle], after: [pod.baseline], takes: 11m, deadline: 45m, upload: 16Mbit/s, upload_takes: 1m}
    nic_tools: {op: packages.install, each: [nic_tools], after: [pod.baseline], takes: 1m, deadline: 30m}
    nic: {op: nicctl.update, each: [nic], after: [nic_tools], takes: 4m, deadline: 60m}
    packages: {op: packages.install, each: [packages], after: [nic], takes: 3m, deadline: 30m}
    driver: {op: packages.install, each: [driver], after: [packages], takes: 5m, deadline: 30m}
    modules: {op: packages.modules, each: [packages], unless: [driver], after: [driver], takes: 2m, deadline: 30m}
    nic_reset: {op: nicctl.reset, changed: [nic], unless: [bundle], after: [modules], takes: 30s, deadline: 10m}
    shutdown:
      op: redfish.shutdown
      when: [bundle, nic_tools, nic, packages, driver]
      after: [bundle, nic_reset]
      takes: 1m
      deadline: 10m
    # By the method that its BMC offers, which a scan shows as `activation`.
    cycle: {op: redfish.power_cycle, when: [bundle], after: [shutdown], takes: 12m, deadline: 40m}
    boot: {op: redfish.power_on, when: [shutdown], after: [cycle], takes: 6m, deadline: 15m, retries: 1, retry_from: shutdown}
    gpus: {op: amd.await_gpus, when: [boot], after: [boot], takes: 2s, deadline: 10m, retries: 1, retry_from: shutdown}
    versions: {op: device.inventory, gate: versions, after: [gpus], takes: 3s, retries: 1, retry_from: shutdown}
    health: {op: amd.health, gate: health, after: [versions], takes: 5m, deadline: 20m}
    nic_health: {op: nicctl.state, gate: health, after: [versions], takes: 1s}
    # The counters are read before and after the test among its GPUs.
    link_state: {op: amd.links, gate: links, after: [health, nic_health], takes: 1s}
    links: {op: amd.links, gate: links, after: [pod.bandwidth], takes: 1s}
    # The policy sets how long the load runs; the deadline is counted from its end.
    stress:
      op: amd.stress
      gate: stress
      after: [pod.linked]
      deadline: 10m
      with: {workload: bw_workload=true cp_workload=false wg_count=256 nt_loads=true}
  pod:
    ready: {op: redfish.hazards, gate: before, takes: 3s}
    baseline: {op: amd.bandwidth, gate: performance, after: [ready], takes: 3m, deadline: 10m, retries: 0}
    healthy: {after: [compute.link_state], quorum: min_healthy_gpus, patience: 90s}
    bandwidth: {op: amd.bandwidth, gate: links, after: [healthy], takes: 3m, deadline: 15m}
    linked: {after: [compute.links], quorum: min_healthy_gpus, patience: 60s}
