format: 1
name: vr-nvl72
aliases: [san-miguel]
extends: gb200-nvl72
rehearsed_as: vr-nvl72
description: "NVIDIA Vera Rubin NVL72: 18 compute trays of 4 GPUs, 9 NVLink switch trays"
evidence: >-
  Compute inventory, packages and switch activation: the source and documents of NVIDIA's rack manager. No capture is
  public. The switch BMC's ids are GB200's. Links, speeds, watts and times: our own model. Not run on a real rack.

roles:
  compute:
    # Our own model, and all of them floors: Blackwell's links, and a load that any Rubin GPU is reported to hold.
    # A site should put its own figures here.
    gpus: {watts: 1800, links: 18, link_speed: 53.125GB/s, least_bandwidth: 700GB/s}
  switch:
    # NVIDIA reads this generation's firmware from the BMC, since NVOS may fail to reach it.
    probes: [redfish.inventory, nvue.os_version]
    components:
      firmware: {inventory: MGX_FW_BMC_0, disrupts: pod, with: {firmware: all}}
      bmc: none
      bios: none
      cpld: none
  power:
    count: 4

steps:
  switch:
    copy: {each: [firmware, os], takes: [5s, 30s]}
    install: {each: [firmware, os], takes: [8m, 5m]}
    restart: {op: nvidia.switch_power_cycle}
    versions: {takes: 4s}
  power:
    # A LiteOn controller turns logins down for 13 minutes after its restart.
    flash: {takes: [33m, 34m]}
