format: 1
name: helios
rehearsed_as: helios
description: "AMD Helios: 18 compute trays of 4 MI455X, 6 SONiC switch trays"
evidence: >-
  The admission check: AMD's cluster suite. amd-smi, RVS and the driver: AMD's source, for earlier GPUs. The bundle's
  update follows operators' scripts for MI300X to MI355X, and the switches' follows upstream SONiC: that Helios does the
  same is our own model, as are the order, the times, the GPUs' watts and the least speeds. Not run on a real rack.

roles:
  compute:
    count: 18
    gpus: {count: 4, watts: 2000, links: 36, link_speed: 50GB/s, least_bandwidth: 700GB/s}
    probes: [redfish.inventory, host.inventory, amd.versions, nicctl.inventory, amd.domain]
    with: {login: session, fabric: ifoe, agent: inb-node-agent}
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
      nic_tools: {inventory: nicctl, source: packages, in_band: true, disrupts: tray}
      nic: {inventory: "NIC/*", in_band: true, disrupts: tray, with: {products: "*VULCANO*"}}
      dpu: {inventory: "DPU/*", in_band: true, disrupts: none, with: {products: "*DPU*", activation: live}}
  switch:
    count: 6
    probes: [sonic.inventory]
    components:
      os: {inventory: SONiC, may_go_under_jobs: true}

steps:
  compute:
    before: {op: amd.gpu_state, gate: before, live: true, takes: 3s}
    nic_before: {op: nicctl.state, gate: before, live: true, takes: 1s}
    vpod_before: {op: amd.vpod, gate: before, takes: 1s}
    # Written while the baseline is measured. It starts only with the power cycle.
    bundle:
      op: redfish.update
      each: [bundle]
      after: [vpod_before, pod.ready]
      takes: 11m
      deadline: 45m
      upload: 16Mbit/s
      upload_takes: 1m
    nic_tools: {op: packages.install, each: [nic_tools], after: [vpod_before, pod.baseline], takes: 1m, deadline: 30m}
    nic: {op: nicctl.update, each: [nic, dpu], serial: true, after: [nic_tools], takes: [4m, 10s], deadline: 60m}
    packages: {op: packages.install, each: [packages], after: [nic], takes: 3m, deadline: 30m}
    driver: {op: packages.install, each: [driver], after: [packages], takes: 5m, deadline: 30m}
    modules: {op: packages.modules, each: [packages], unless: [driver], after: [driver], takes: 2m, deadline: 30m}
    nic_reset: {op: nicctl.reset, changed: [nic], unless: [bundle], after: [modules], takes: 30s, deadline: 10m}
    # Traffic goes around a switch that restarts, so a switch update restarts no host.
    shutdown:
      op: redfish.shutdown
      when: [bundle, nic_tools, packages, driver]
      changed: [nic]
      after: [bundle, nic_reset]
      takes: 1m
      deadline: 10m
    cycle: {op: redfish.power_cycle, when: [bundle], after: [shutdown], takes: 12m, deadline: 40m}
    boot:
      op: redfish.power_on
      when: [shutdown]
      after: [cycle, pod.fabric]
      takes: 6m
      deadline: 15m
      retries: 1
      retry_from: shutdown
    gpus: {op: amd.await_gpus, when: [boot], after: [boot], takes: 3m, deadline: 20m, retries: 1, retry_from: shutdown}
    versions: {op: device.inventory, gate: versions, after: [gpus], takes: 3s, retries: 1, retry_from: shutdown}
    health: {op: amd.health, gate: health, after: [versions], takes: 5m, deadline: 20m}
    nic_health: {op: nicctl.state, gate: health, after: [versions], under_jobs: allowed, takes: 1s}
    vpod: {op: amd.vpod, gate: health, after: [versions], under_jobs: allowed, takes: 1s}
    # The counters are read before and after the pod-wide test.
    link_state: {op: amd.links, gate: links, after: [health, nic_health, vpod], takes: 2s, with: {pings: 3}}
    links: {op: amd.links, gate: links, after: [pod.bandwidth], takes: 1s}
    # The policy sets how long the load runs; the deadline is counted from its end.
    stress:
      op: amd.stress
      gate: stress
      after: [pod.linked]
      deadline: 10m
      with: {workload: ops_type=dgemm matrix_size=28000 lda=28000 ldb=28000 ldc=28000 alpha=1 beta=1 matrix_init=hiprand}
  switch:
    copy: {op: sonic.copy, each: [os], after: [pod.before], live: true, takes: 30s, deadline: 60m, upload: 400Mbit/s}
    install: {op: sonic.install, each: [os], after: [copy, pod.ready], takes: 5m, deadline: 30m}
    restart:
      op: sonic.activate
      each: [os]
      after: [install, pod.baseline, compute.vpod_before]
      takes: 7m
      deadline: 25m
      retries: 1
      at_once: {per: pod, max: 1, among: fabric_manager}
      under_jobs: one-at-a-time
    versions: {op: device.inventory, gate: versions, when: [restart], after: [restart], takes: 2s}
    ports:
      {op: sonic.ports, gate: links, when: [restart], after: [versions, pod.healthy], takes: 2s, deadline: 10m, under_jobs: allowed}
  pod:
    # Once before anything is copied, and again just before anything is installed.
    before: {op: redfish.hazards, gate: before, live: true, ahead_only: true, takes: 3s}
    ready: {op: redfish.hazards, gate: before, takes: 3s}
    baseline: {op: amd.bandwidth, gate: performance, after: [ready], takes: 3m, deadline: 10m, retries: 0}
    fabric:
      {op: sonic.fabric_ready, when: [switch.restart], after: [switch.restart], takes: 1s, deadline: 15m, under_jobs: allowed}
    healthy: {after: [compute.link_state], quorum: min_healthy_gpus, patience: 90s}
    bandwidth: {op: amd.bandwidth, gate: links, after: [healthy], takes: 3m, deadline: 15m}
    linked: {after: [compute.links], quorum: min_healthy_gpus, patience: 60s}
