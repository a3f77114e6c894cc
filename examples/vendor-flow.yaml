# The baseline that podwave's pod time is compared with: one thing after another, as with the vendor's tools by hand.
# Nothing is staged. After the drain, the compute trays are flashed and activated, then the switches; the NICs and the
# driver follow as passes of their own. All trays of a pass go at once, and nobody waits for an operator.
format: 1
name: gb300-nvl72
extends: gb300-nvl72
description: "NVIDIA GB300 NVL72, updated in four passes"
evidence: Our own model of the vendor tool's flow, for comparison only. Not run on a real rack.

steps:
  compute:
    stage: none
    install: {after: [pod.baseline], takes: 700s}
    firmware_shutdown: {op: host.shutdown, when: [install], after: [install], takes: 1m, deadline: 10m}
    firmware_aux: {op: nvidia.aux_cycle, when: [install], after: [firmware_shutdown], takes: 5m, deadline: 15m}
    firmware_boot:
      {op: nvidia.boot, when: [install], after: [firmware_aux], takes: 8m, deadline: 15m, retries: 1, retry_from: firmware_shutdown}
    bmc_restart: none

    nic_copy: {live: false, after: [firmware_boot, pod.fabric]}
    nic_shutdown: {op: host.shutdown, when: [nic], after: [nic], takes: 1m, deadline: 10m}
    nic_aux: {op: nvidia.aux_cycle, when: [nic], after: [nic_shutdown], takes: 5m, deadline: 15m}
    nic_boot: {op: nvidia.boot, when: [nic], after: [nic_aux], takes: 8m, deadline: 15m, retries: 1, retry_from: nic_shutdown}

    packages: {after: [nic_boot]}
    shutdown: {changed: [packages, driver], when: [switch.restart]}
    aux: none
  switch:
    copy: {live: false, after: [compute.firmware_boot]}
  pod:
    before: none
