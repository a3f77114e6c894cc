format: 1
name: hgx-h100
rehearsed_as: hgx-h100
description: "NVIDIA DGX H100: one server of 8 GPUs on an HGX baseboard, with an AMI BMC"
evidence: >-
  Inventory, resets and nvidia-smi: captures of real machines. The push: the source of NVIDIA's updater. What activates
  each part: an operator's report. Times and the least bandwidth: our own model. No update has run on a real server.

roles:
  compute:
    count: 1
    gpus: {count: 8, watts: 700, links: 18, link_speed: 26.562GB/s, least_bandwidth: 300GB/s}
    probes: [redfish.inventory, host.inventory, nvidia.domain]
    with: {login: session}
    components:
      # The BMC, the BIOS and the rest of the motherboard's tray come in one package.
      motherboard: {inventory: HostBMC_0, disrupts: tray, with: {part: bmc, targets: none}}
      hmc:
        inventory: HGX_FW_BMC_0
        disrupts: tray
        with: {part: baseboard, targets: /redfish/v1/UpdateService/FirmwareInventory/HGX_0}
      driver:
        inventory: driver
        source: packages
        in_band: true
        disrupts: tray
        with:
          services: nvidia-dcgm-exporter nvidia-dcgm nvidia-fabricmanager nvidia-persistenced
          dkms: nvidia
          family: nvidia-* libnvidia-* cuda-drivers* kmod-nvidia-* xserver-xorg-video-nvidia-*
          matched: nvidia-fabric*manager* libnvidia-nscq* libnvidia-compute* nvidia-driver-cuda-libs
          stream: "nvidia-driver:{branch}-open"
      packages:
        inventory: "package/*"
        source: packages
        in_band: true
        disrupts: tray
        with:
          family: >-
            linux-image-* linux-headers-* linux-modules-* kernel kernel-* datacenter-gpu-manager* nvidia-container-*
            libnvidia-container* libnccl* mft

steps:
  compute:
    before: {op: nvidia.gpu_state, gate: before, live: true, takes: 2s}
    check: {op: nvidia.check_package, each: [motherboard, hmc], after: [pod.before], live: true}
    install:
      op: redfish.update
      each: [motherboard, hmc]
      serial: true
      after: [check, pod.baseline]
      takes: [7m, 11m]
      deadline: 45m
      upload: 16Mbit/s
      upload_takes: 1m
    packages: {op: packages.install, each: [packages], after: [pod.baseline], takes: 3m, deadline: 30m}
    driver: {op: packages.install, each: [driver], after: [packages], takes: 5m, deadline: 30m}
    modules: {op: packages.modules, each: [packages], unless: [driver], after: [driver], takes: 2m, deadline: 30m}
    shutdown:
      {op: redfish.shutdown, when: [install, packages, driver], after: [install, modules], takes: 1m, deadline: 10m}
    bmc_restart: {op: redfish.restart_bmc, changed: [motherboard], after: [shutdown], takes: 3m, deadline: 15m}
    # Off and on again starts the new BIOS and the GPU tray's firmware.
    boot:
      op: redfish.power_on
      when: [shutdown]
      after: [bmc_restart]
      takes: 7m
      deadline: 20m
      retries: 1
      retry_from: shutdown
    gpus: {op: nvidia.await_gpus, when: [boot], after: [boot], takes: 1m, deadline: 15m}
    versions: {op: device.inventory, gate: versions, after: [gpus], takes: 2s, retries: 1, retry_from: shutdown}
    fabric_manager: {op: nvidia.fabric_manager, gate: health, after: [versions], takes: 1s}
    health: {op: nvidia.health, gate: health, after: [fabric_manager], takes: 2m, deadline: 15m, with: {dcgm: 2}}
    # The counters are read before and after the bandwidth test.
    link_state: {op: nvidia.links, gate: links, after: [health], takes: 1s}
    links: {op: nvidia.links, gate: links, after: [pod.bandwidth], takes: 1s}
    stress: {op: nvidia.stress, gate: stress, after: [links], deadline: 10m}
  pod:
    before: {op: redfish.hazards, gate: before, live: true, ahead_only: true, takes: 3s}
    ready: {op: redfish.hazards, gate: before, takes: 3s}
    baseline:
      op: nvidia.bandwidth
      gate: performance
      after: [ready]
      takes: 3m
      deadline: 10m
      retries: 0
      with: &one-node
        launcher: "mpirun --allow-run-as-root --bind-to none -np {gpus}"
        test: all_reduce_perf -b 8G -e 8G -g 1 -n 2000
    bandwidth: {op: nvidia.bandwidth, gate: links, after: [compute.link_state], takes: 3m, deadline: 15m, with: *one-node}
