format: 1
name: gb200-nvl72
rehearsed_as: gb200-nvl72
description: "NVIDIA GB200 NVL72: 18 compute trays of 4 GPUs, 9 NVLink switch trays"
evidence: >-
  Compute inventory: a capture of a real tray. Updates, power control, NVUE and DCGM: NVIDIA's source and documents.
  Switch and driver install times: our own model. Not run on a real rack.

roles:
  compute:
    count: 18
    gpus: {count: 4, watts: 1200, links: 18, link_speed: 53.125GB/s, least_bandwidth: 700GB/s}
    probes: [redfish.inventory, nvidia.update_method, nvidia.driver_version]
    components:
      bmc: {inventory: FW_BMC_0}
      hmc: {inventory: HGX_FW_BMC_0, with: {targets: /redfish/v1/Chassis/HGX_Chassis_0}}
      driver:
        inventory: driver
        source: packages
        in_band: true
        with: {services: nvidia-dcgm-exporter nvidia-dcgm nvidia-imex nvidia-persistenced, dkms: nvidia}
  switch:
    count: 9
    probes: [nvue.inventory]
    components:
      bmc: {inventory: BMC, with: {firmware: BMC}}
      bios: {inventory: BIOS, with: {firmware: BIOS}}
      cpld: {inventory: CPLD1, with: {firmware: CPLD1}}
      os: {inventory: NVOS}
  power:
    count: 8
    probes: [redfish.inventory]

steps:
  compute:
    before: {op: nvidia.gpu_state, gate: before, live: true, takes: 2s}
    stage:
      op: nvidia.stage
      each: [bmc, hmc]
      after: [pod.before]
      live: true
      ahead_only: true
      takes: 755s
      deadline: 45m
      upload: 16Mbit/s
      upload_takes: 1m
    install:
      op: nvidia.install
      each: [bmc, hmc]
      after: [stage, pod.baseline]
      takes: 135s
      takes_unstaged: 700s
      deadline: 45m
      upload: 16Mbit/s
      upload_takes: 1m
    driver: {op: packages.install, each: [driver], after: [pod.baseline], takes: 5m, deadline: 30m}
    # Hosts must boot after the switches to join the fabric, so a switch update restarts them too.
    shutdown:
      {op: host.shutdown, when: [install, driver, switch.restart], after: [install, driver], takes: 1m, deadline: 10m}
    aux: {op: nvidia.aux_cycle, when: [install], after: [shutdown], takes: 5m, deadline: 15m}
    boot:
      op: nvidia.boot
      when: [shutdown]
      after: [aux, pod.fabric]
      takes: 8m
      deadline: 15m
      retries: 1
      retry_from: shutdown
    versions: {op: device.inventory, gate: versions, after: [boot], takes: 2s, retries: 1, retry_from: shutdown}
    health: {op: nvidia.health, gate: health, after: [versions], takes: 2m, deadline: 15m, with: {dcgm: 2}}
    # The counters are read before and after the pod-wide test.
    link_state: {op: nvidia.links, gate: links, after: [health], takes: 1s}
    links: {op: nvidia.links, gate: links, after: [pod.bandwidth], takes: 1s}
    # The policy sets how long the load runs; the deadline is counted from its end.
    stress: {op: nvidia.stress, gate: stress, after: [pod.linked], deadline: 10m}
  switch:
    copy:
      op: nvue.copy
      each: [bmc, bios, cpld, os]
      after: [pod.before]
      live: true
      takes: [1s, 1s, 1s, 30s]
      deadline: 60m
      upload: 400Mbit/s
    install:
      op: nvue.install
      each: [bmc, bios, cpld, os]
      serial: true
      after: [copy, pod.ready]
      takes: [8m, 4m, 3m, 5m]
      deadline: 30m
    restart: {op: nvue.restart, when: [install], after: [install, pod.baseline], takes: 11m, deadline: 25m}
    versions: {op: device.inventory, gate: versions, when: [restart], after: [restart], takes: 2s}
  pod:
    # Once before anything is staged, and again just before anything is installed.
    before: {op: redfish.hazards, gate: before, live: true, ahead_only: true, takes: 3s}
    ready: {op: redfish.hazards, gate: before, takes: 3s}
    # Switch trays are written meanwhile; they go on forwarding until they restart.
    baseline: {op: nvidia.bandwidth, gate: performance, after: [ready], takes: 3m, deadline: 10m, retries: 0}
    fabric: {op: nvue.fabric_ready, when: [switch.restart], after: [switch.versions], takes: 2m, deadline: 15m}
    healthy: {after: [compute.link_state], quorum: min_healthy_gpus, patience: 90s}
    bandwidth: {op: nvidia.bandwidth, gate: links, after: [healthy], takes: 3m, deadline: 15m}
    linked: {after: [compute.links], quorum: min_healthy_gpus, patience: 60s}
