format: 1
name: gb200-nvl72
rehearsed_as: gb200-nvl72
description: "NVIDIA GB200 NVL72: 18 compute trays of 4 GPUs, 9 NVLink switch trays, 8 power shelves"
evidence: >-
  Compute inventory: a capture of a real tray. Updates, power control, NVUE, DCGM, flint and power shelves: NVIDIA's
  source and documents. Switch, NIC and driver install times, and the shelves' redundancy: our own model.
  Not run on a real rack.

roles:
  compute:
    count: 18
    gpus: {count: 4, watts: 1200, links: 18, link_speed: 53.125GB/s, least_bandwidth: 700GB/s}
    probes: [redfish.inventory, nvidia.update_method, host.inventory, mlx.inventory, nvidia.domain]
    components:
      bmc: {inventory: FW_BMC_0, disrupts: none}
      hmc: {inventory: HGX_FW_BMC_0, with: {targets: /redfish/v1/Chassis/HGX_Chassis_0}}
      nic: {inventory: "ConnectX/*", in_band: true, disrupts: tray}
      dpu: {inventory: "BlueField/*", in_band: true, disrupts: tray}
      driver:
        inventory: driver
        source: packages
        in_band: true
        with:
          services: nvidia-dcgm-exporter nvidia-dcgm nvidia-imex nvidia-persistenced
          dkms: nvidia
          family: nvidia-* libnvidia-* cuda-drivers* kmod-nvidia-* xserver-xorg-video-nvidia* libxnvctrl*
          matched: libnvidia-compute* nvidia-driver-cuda-libs nvidia-imex*
          stream: "nvidia-driver:{branch}-open"
      packages:
        inventory: "package/*"
        source: packages
        in_band: true
        with:
          family: >-
            linux-image-* linux-headers-* linux-modules-* linux-nvidia* kernel kernel-* datacenter-gpu-manager*
            nvidia-container-* libnvidia-container* libnccl* mft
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
    probes: [shelf.inventory]
    components:
      pmc: {inventory: PMC}
      psu: {inventory: "PSU_*"}

steps:
  compute:
    before: {op: nvidia.gpu_state, gate: before, live: true, takes: 2s}
    cards_before: {op: mlx.cards, gate: before, live: true, takes: 2s}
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
    nic_copy:
      {op: mlx.copy, each: [nic, dpu], after: [pod.before], live: true, takes: 2s, deadline: 30m, upload: 400Mbit/s}
    nic: {op: mlx.burn, each: [nic, dpu], serial: true, after: [nic_copy, pod.baseline], takes: 4m, deadline: 30m}
    packages: {op: packages.install, each: [packages], after: [nic], takes: 3m, deadline: 30m}
    driver: {op: packages.install, each: [driver], after: [packages], takes: 5m, deadline: 30m}
    modules: {op: packages.modules, each: [packages], unless: [driver], after: [driver], takes: 2m, deadline: 30m}
    # Hosts must boot after the switches to join the fabric, so a switch update restarts them too.
    shutdown:
      op: host.shutdown
      # The BMC's root of trust starts only with the AUX cycle.
      changed: [hmc, "bmc:FW_ERoT_*"]
      when: [nic, packages, driver, switch.restart]
      after: [install, modules]
      takes: 1m
      deadline: 10m
    # The BMC restarts by itself only if the host stays up. Otherwise the one AUX cycle activates everything.
    bmc_restart:
      op: redfish.restart_bmc
      changed: [bmc]
      unless: [shutdown]
      after: [install]
      under_jobs: allowed
      takes: 3m
      deadline: 15m
    aux:
      op: nvidia.aux_cycle
      changed: [bmc, hmc]
      when: [nic]
      unless: [bmc_restart]
      after: [shutdown]
      takes: 5m
      deadline: 15m
    boot:
      op: nvidia.boot
      when: [shutdown]
      after: [aux, pod.fabric]
      takes: 8m
      deadline: 15m
      retries: 1
      retry_from: shutdown
    cards: {op: mlx.cards, gate: health, when: [boot], after: [boot], takes: 1s, retries: 1, retry_from: shutdown}
    versions:
      {op: device.inventory, gate: versions, after: [cards, bmc_restart], takes: 2s, retries: 1, retry_from: shutdown}
    health: {op: nvidia.health, gate: health, after: [versions], takes: 2m, deadline: 15m, with: {dcgm: 2}}
    # The counters are read before and after the pod-wide test.
    link_state: {op: nvidia.links, gate: links, after: [health], takes: 1s}
    links: {op: nvidia.links, gate: links, after: [pod.bandwidth], takes: 1s}
    # The policy sets how long the load runs; the deadline is counted from its end.
    stress: {op: nvidia.stress, gate: stress, after: [pod.linked, power.health], deadline: 10m}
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
  power:
    # After the last look for hazards, and before the load whose watch reads the shelves again.
    flash:
      op: shelf.flash
      each: [pmc, psu]
      serial: true
      after: [pod.ready]
      at_once: {per: rack, max: 50%}
      takes: [10m, 34m]
      deadline: 60m
      upload: 16Mbit/s
      upload_takes: 15s
    versions: {op: device.inventory, gate: versions, when: [flash], after: [flash], takes: 4s}
    health: {op: shelf.health, gate: health, when: [flash], after: [versions], takes: 5s}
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
